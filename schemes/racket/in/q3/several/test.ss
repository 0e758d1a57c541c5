(desc "several marks")
(value 2)
(result (spread (list 60 70 95)))
(expected 14.7196)
