(desc "counting words")
(function countWords)
