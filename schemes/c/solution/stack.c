#include "stack.h"

#include <stdlib.h>

struct node {
    int value;
    struct node *below;
};

struct node *push(struct node *stack, int value) {
    struct node *top = malloc(sizeof *top);
    top->value = value;
    top->below = stack;
    return top;
}

struct node *pop(struct node *stack, int *value) {
    struct node *below = stack->below;
    *value = stack->value;
    free(stack);
    return below;
}
