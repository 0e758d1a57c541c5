(desc "counts ordinary words")
(value 2)
(visibility public)
