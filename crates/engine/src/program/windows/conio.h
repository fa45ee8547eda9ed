/* No keyboard is attached, so a key comes from the input, and is Enter once that has ended. */
#include <stdio.h>
static inline int getch(void) { int key = getchar(); return key == EOF || key == '\n' ? '\r' : key; }
static inline int kbhit(void) { return 1; }
static inline void clrscr(void) {}
#define _getch getch
#define getche getch
#define _getche getch
#define _kbhit kbhit
