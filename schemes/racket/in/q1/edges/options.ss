(desc "marks on a boundary")
(hint "is exactly 80 an A?")
