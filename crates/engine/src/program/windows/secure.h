/* Visual Studio's variants of standard functions, which also take the size of each buffer. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Reads from `text`, or else from `file`. A size follows the pointer of each %c, %s and %[. */
static inline int tumble_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[24] = {0};
    int count = 0;
    const char *at = format;
    va_list rest;
    va_start(rest, format);
    while (count < 24 && (at = strchr(at, '%'))) {
        int is_stored = *++at != '*' && *at != '%';
        at += strspn(at, "*0123456789hljztL");
        if (!*at) break;
        if (is_stored) to[count++] = va_arg(rest, void *);
        if (is_stored && strchr("cs[", *at)) (void)va_arg(rest, unsigned);
        if (*at == '[' && at[1] && at[2]) at += 2 + (at[1] == '^'), at += strcspn(at, "]");
        if (*at) at++;
    }
    va_end(rest);
#define TUMBLE_EIGHT(n) to[n], to[n + 1], to[n + 2], to[n + 3], to[n + 4], to[n + 5], to[n + 6], to[n + 7]
#define TUMBLE_ALL TUMBLE_EIGHT(0), TUMBLE_EIGHT(8), TUMBLE_EIGHT(16)
    return text ? sscanf(text, format, TUMBLE_ALL) : fscanf(file, format, TUMBLE_ALL);
}
static inline char *tumble_gets(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return 0;
    line[strcspn(line, "\n")] = 0;
    return line;
}
#define TUMBLE_PICK(a, b, c, name, ...) name
#define TUMBLE_COPY(to, size, from) strcpy(to, from)
#define TUMBLE_APPEND(to, size, from) strcat(to, from)
#define TUMBLE_GETS(line) tumble_gets(line, sizeof line)
#define scanf_s(...) tumble_scan(stdin, 0, __VA_ARGS__)
#define fscanf_s(file, ...) tumble_scan(file, 0, __VA_ARGS__)
#define sscanf_s(text, ...) tumble_scan(0, text, __VA_ARGS__)
#define printf_s printf
#define fprintf_s fprintf
#define sprintf_s snprintf
#define gets_s(...) TUMBLE_PICK(__VA_ARGS__, 0, tumble_gets, TUMBLE_GETS, 0)(__VA_ARGS__)
#define strcpy_s(...) TUMBLE_PICK(__VA_ARGS__, TUMBLE_COPY, strcpy, 0, 0)(__VA_ARGS__)
#define strcat_s(...) TUMBLE_PICK(__VA_ARGS__, TUMBLE_APPEND, strcat, 0, 0)(__VA_ARGS__)
#define _countof(array) (sizeof(array) / sizeof *(array))
#define __int64 long long
