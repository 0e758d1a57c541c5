; Function cases: each cases.ss below calls one method of Stats.java.
(loadcode "Stats.java")
(value 2)
