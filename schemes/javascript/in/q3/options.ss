; A staff main: test.js uses the student's class, and passes by running to its end.
(loadcode "counter.js")
(desc "counters are independent")
