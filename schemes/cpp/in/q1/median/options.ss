(desc "the median of some numbers")
(hint "the numbers may come in any order")
(function median)
(signature ((list int)) float)
