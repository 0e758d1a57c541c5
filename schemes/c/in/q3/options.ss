; A staff main: test.c is built with the student's file, and passes by returning 0.
(loadcode "stack.c")
