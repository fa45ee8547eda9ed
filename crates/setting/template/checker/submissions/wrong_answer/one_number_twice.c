#include <stdio.h>

static int a[200001];

int main(void) {
    int n, s;
    if (scanf("%d %d", &n, &s) != 2) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    int i = 1, j = n;
    while (i <= j && a[i] + a[j] != s) {
        if (a[i] + a[j] < s) i++;
        else j--;
    }
    if (i <= j) printf("%d %d\n", i, j);
    else puts("0 0");
    return 0;
}
