; These hold for every test below, unless a deeper options.ss replaces them.
(language scheme/beginner)
(loadcode "marks.rkt")
(timeout 2)
