(total 5.5)
(fails q1/edges q2/capped q3/several q3/single)
