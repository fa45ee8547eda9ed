#include "reading.h"

static long long sums[200001];

int main(void) {
    for (int cases = read_number(); cases > 0; cases--) {
        int n = read_number(), q = read_number();
        for (int i = 1; i <= n; i++) sums[i] = sums[i - 1] + read_number();
        while (q--) {
            int l = read_number(), r = read_number();
            printf("%lld\n", (long long)sums[r] - sums[l - 1]);
        }
    }
}
