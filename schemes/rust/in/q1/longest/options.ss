(desc "the longest word")
(function longest)
(signature ((list string)) (option string))
