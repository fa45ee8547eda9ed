// The judge runs this as `interactor INPUT OUTPUT ANSWER`. What it prints goes to the contestant's
// program, and what that prints comes to its standard input. The exit code is the verdict.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPTED = 0, WRONG = 1, OUR_FAULT = 3 };
enum { MOST_GUESSES = 30 };

static void end(int verdict, const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(verdict);
}

// Reads an integer from `low` to `high`, or else ends with `verdict`. A program may print anything.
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

static void say(const char *line) {
    puts(line);
    fflush(stdout);
}

int main(int count, char **paths) {
    FILE *input = count > 1 ? fopen(paths[1], "r") : NULL;
    if (!input) end(OUR_FAULT, "cannot open the input");
    long long n = read_integer(input, 1, 1000000000, OUR_FAULT), secret = read_integer(input, 1, n, OUR_FAULT);

    printf("%lld\n", n);
    fflush(stdout);
    for (int guesses = 0; guesses < MOST_GUESSES; guesses++) {
        long long guess = read_integer(stdin, 1, n, WRONG);
        say(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        if (guess == secret) end(ACCEPTED, "ok");
    }
    end(WRONG, "too many guesses");
}
