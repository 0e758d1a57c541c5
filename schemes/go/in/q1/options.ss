; Function cases: each cases.ss below calls one function of text.go.
(loadcode "text.go")
(value 2)
