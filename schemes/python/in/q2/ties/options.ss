(desc "ties are in alphabetical order")
(value 2)
