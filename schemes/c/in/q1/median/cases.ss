(case ((7)) 7)
(case ((1 2 3 4)) 2.5 (desc "an even count"))
(case ((10 2 9)) 9 (desc "out of order"))
