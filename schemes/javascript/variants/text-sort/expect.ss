; Sorts the numbers as text, so that 10 comes before 2.
(total 5)
(fails q1/median q2/report)
