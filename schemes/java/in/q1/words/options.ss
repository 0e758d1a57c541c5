(desc "counting words")
(function countWords)
(signature (string) (map string int))
