; A program test: each NAME.in is the input, and NAME.out is what must be printed.
(loadcode "Report.java")
(desc "reads numbers and prints their median")
