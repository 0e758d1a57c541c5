(case (("a" "three" "seven")) ("three" 1) (desc "a tie"))
(case (()) (raises) (desc "no words"))
