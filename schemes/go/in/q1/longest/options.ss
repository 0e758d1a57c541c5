(desc "the longest word and its index")
(function Longest)
(signature ((list string)) (tuple string int))
