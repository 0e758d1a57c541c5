; A program test: each NAME.in is the input, and NAME.out is what must be printed.
(loadcode "report.c" "stats.c")
(desc "reads numbers and prints their median")
