(total 3.75)
(fails q1/examples q1/all q2/all)
