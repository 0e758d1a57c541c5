; Function cases: each cases.ss below calls one function of stats.cpp.
(loadcode "stats.cpp")
(value 2)
