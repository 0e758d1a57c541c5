(case ("aaabcc") ((#\a 3) (#\b 1) (#\c 2)))
(case ("éé") ((#\é 2)) (desc "beyond ASCII"))
(case ("") () (desc "no text"))
