#ifndef STACK_H
#define STACK_H

/* A stack is its top node, or NULL if it is empty. Both functions return the new top. */
struct node;

struct node *push(struct node *stack, int value);
struct node *pop(struct node *stack, int *value);

#endif
