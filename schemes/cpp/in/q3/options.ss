; A staff main: test.cpp includes the student's header, and passes by returning 0.
(loadcode "stack.h")
