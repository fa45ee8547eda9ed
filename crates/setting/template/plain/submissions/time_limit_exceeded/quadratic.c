// Tries every pair of ends, which only the small group allows time for.
#include <stdio.h>

static long long values[200000];

int main(void) {
    int n;
    long long best = -2000000000;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%lld", &values[i]) != 1) return 1;
    for (int first = 0; first < n; first++) {
        long long sum = 0;
        for (int last = first; last < n; last++) {
            sum += values[last];
            if (sum > best) best = sum;
        }
    }
    printf("%lld\n", best);
}
