(function count_words)
