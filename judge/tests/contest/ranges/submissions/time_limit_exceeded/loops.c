#include "reading.h"

static volatile long long a[200001];

int main(void) {
    for (int cases = read_number(); cases > 0; cases--) {
        int n = read_number(), q = read_number();
        for (int i = 1; i <= n; i++) a[i] = read_number();
        while (q--) {
            long long sum = 0;
            for (int l = read_number(), r = read_number(); l <= r; l++) sum += a[l];
            printf("%lld\n", sum);
        }
    }
}
