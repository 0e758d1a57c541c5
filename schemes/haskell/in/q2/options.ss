; A program test: each NAME.in is the input, and NAME.out is what must be printed.
(loadcode "Main.hs")
(desc "prints the encoding of each line")
