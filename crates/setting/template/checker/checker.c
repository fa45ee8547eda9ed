// The judge runs this as `checker INPUT OUTPUT ANSWER`. OUTPUT is what the contestant printed, and
// ANSWER is what the reference printed. The exit code is the verdict, and the message goes with it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPTED = 0, WRONG = 1, OUR_FAULT = 3 };

static void end(int verdict, const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(verdict);
}

// Reads an integer from `low` to `high`, or else ends with `verdict`. An output may hold anything.
static long long read_integer(FILE *file, long long low, long long high, int verdict) {
    char word[32], *rest;
    int start, stop;
    if (fscanf(file, " %n%31s%n", &start, word, &stop) != 1) end(verdict, "a number is missing");
    errno = 0;
    long long value = strtoll(word, &rest, 10);
    int is_number = stop - start < 31 && rest == word + (stop - start) && !errno;
    if (!is_number || value < low || value > high) end(verdict, "a word is not a number in range");
    return value;
}

static long long n, s, a[200001];

// Reads the contestant's or the reference's result, and returns whether it is a pair.
static int read_pair(FILE *file, int verdict) {
    long long i = read_integer(file, 0, n, verdict), j = read_integer(file, 0, n, verdict);
    char extra;
    if (fscanf(file, " %c", &extra) == 1) end(verdict, "there is more after the two positions");
    if (i == 0 && j == 0) return 0;
    if (i == 0 || j == 0 || i == j) end(verdict, "these are not two different positions");
    if (a[i] + a[j] != s) end(verdict, "the two numbers have another sum");
    return 1;
}

int main(int count, char **paths) {
    if (count < 4) end(OUR_FAULT, "usage: checker INPUT OUTPUT ANSWER");
    FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "r"), *answer = fopen(paths[3], "r");
    if (!input || !output || !answer) end(OUR_FAULT, "cannot open a file");
    n = read_integer(input, 2, 200000, OUR_FAULT);
    s = read_integer(input, 2, 200000, OUR_FAULT);
    for (int i = 1; i <= n; i++) a[i] = read_integer(input, 1, 100000, OUR_FAULT);

    int exists = read_pair(answer, OUR_FAULT), found = read_pair(output, WRONG);
    if (exists && !found) end(WRONG, "there is a pair");
    if (found && !exists) end(OUR_FAULT, "the contestant found a pair that the reference missed");
    end(ACCEPTED, "ok");
}
