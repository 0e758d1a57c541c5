#include <stdio.h>

int main(void) {
    int left = 0, right = 0, a, b;
    while (scanf("%d %d", &a, &b) == 2) {
        left += a;
        right += b;
    }
    printf("%d %d\n", left, right);
    return 0;
}
