; A staff main: test.rs is built with the student's type, and passes by returning.
(loadcode "queue.rs")
(desc "a queue is first in, first out")
