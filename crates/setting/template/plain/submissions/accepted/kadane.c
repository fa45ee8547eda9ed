#include <stdio.h>

int main(void) {
    int n;
    long long best = -2000000000, ending_here = 0, value;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%lld", &value) == 1) {
        ending_here = (ending_here > 0 ? ending_here : 0) + value;
        if (ending_here > best) best = ending_here;
    }
    printf("%lld\n", best);
}
