; A staff main: Test.java is compiled with the student's class, and passes by returning.
(loadcode "Counter.java")
(desc "counters are independent")
