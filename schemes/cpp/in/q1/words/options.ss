(desc "counting words")
(function count_words)
(signature (string) (map string int))
