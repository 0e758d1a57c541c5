(desc "a few rows")
(visibility public)
