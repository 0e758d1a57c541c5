; Function cases: each cases.ss below calls one function of stats.c.
(loadcode "stats.c")
(value 2)
