(total 1.5)
(fails q1/spaces)
