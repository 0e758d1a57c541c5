(case ("aaabcc") "a3b1c2")
(case ("éé") "é2" (desc "beyond ASCII"))
(case ("") "" (desc "no text"))
