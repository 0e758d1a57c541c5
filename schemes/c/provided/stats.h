#ifndef STATS_H
#define STATS_H

/* There is at least one number. It may reorder them. */
double median(int *numbers, int count);

/* A new array of the even numbers, in order. Its length is stored in *found. */
int *evens(const int *numbers, int count, int *found);

#endif
