(desc "every word, with few states")
(value 4)
(max-states 3)
