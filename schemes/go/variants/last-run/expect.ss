; Forgets the last run.
(fails q1/encode q2/lines)
