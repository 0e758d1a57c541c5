(case (("a" "three" "seven")) "three" (desc "a tie"))
(case (()) null (desc "no words"))
