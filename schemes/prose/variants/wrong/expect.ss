(total 0)
(fails q1/some q1/edges)
