(desc "every word")
(value 2)
