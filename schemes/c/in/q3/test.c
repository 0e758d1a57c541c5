#include <assert.h>
#include <stddef.h>

#include "stack.h"

int main(void) {
    struct node *stack = NULL;
    for (int n = 1; n <= 20; n++) stack = push(stack, n);
    for (int n = 20; n >= 1; n--) {
        int value;
        stack = pop(stack, &value);
        assert(value == n);
    }
    assert(stack == NULL);
    return 0;
}
