#include <stdio.h>

int main(void) {
    long long left = 0, right = 0, a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        left += a;
        right += b;
    }
    printf("%lld %lld\n", left, right);
    return 0;
}
