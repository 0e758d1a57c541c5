; A staff main: test.hs is built with the student's type, and passes by returning.
(loadcode "Queue.hs")
(desc "a queue is first in, first out")
