; Forgets to sort.
(total 5)
(fails q1/median q2/report)
