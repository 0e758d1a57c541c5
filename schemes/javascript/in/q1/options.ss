; Function cases: each cases.ss below calls one function of stats.js.
(loadcode "stats.js")
(value 2)
