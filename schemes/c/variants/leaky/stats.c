#include "stats.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

double median(int *numbers, int count) {
    qsort(numbers, count, sizeof *numbers, compare);
    return ((double)numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

int *evens(const int *numbers, int count, int *found) {
    int *kept = malloc(count * sizeof *kept);
    *found = 0;
    for (int i = 0; i < count; i++) {
        if (numbers[i] % 2 == 0) kept[(*found)++] = numbers[i];
    }
    return kept;
}
