#pragma once
#include <stdio.h>
#include <stdlib.h>

static long long read_number(void) {
    long long number;
    if (scanf("%lld", &number) != 1) exit(1);
    return number;
}
