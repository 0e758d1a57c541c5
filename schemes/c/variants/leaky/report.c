#include <stdio.h>

#include "stats.h"

enum { MOST = 1000 };

int main(void) {
    int numbers[MOST], count = 0;
    while (count < MOST && scanf("%d", &numbers[count]) == 1) count++;
    if (count == 0) return 1;
    printf("median: %.1f\n", median(numbers, count));
    return 0;
}
