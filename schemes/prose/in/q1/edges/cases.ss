(case ((-5 -2 -7)) -2 (desc "all negative"))
(case ((1 6 6)) 6 (desc "a tie"))
