; Function cases: each cases.ss below calls one function of Runs.hs.
(loadcode "Runs.hs")
(value 2)
