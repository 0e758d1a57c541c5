(case ((3 0 -2 5 8)) (0 -2 8))
(case ((1 3)) () (desc "none are even"))
