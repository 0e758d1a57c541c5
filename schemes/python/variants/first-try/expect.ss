(total 6)
(fails q1/spaces q2/too-many q3/table)
