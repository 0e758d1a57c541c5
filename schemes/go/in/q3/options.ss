; A staff main: test.go is built with the student's type, and passes by returning.
(loadcode "queue.go")
(desc "a queue is first in, first out")
