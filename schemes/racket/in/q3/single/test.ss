(desc "a single mark")
(result (spread (list 82)))
(expected 0)
