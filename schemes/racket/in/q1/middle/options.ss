(desc "marks in the middle of each range")
(visibility public)
