sums: sums.c
	$(CC) -Wall -o $@ $<
