(total 1)
(fails q1/large)
