; Gives the last of the longest words.
(total 5)
(fails q1/longest)
