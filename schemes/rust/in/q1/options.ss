; Function cases: each cases.ss below calls one function of text.rs.
(loadcode "text.rs")
(value 2)
