(desc "prints a table")
(value 2)
