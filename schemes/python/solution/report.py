import sys

from words import count_words

counts = count_words(sys.stdin.read())
for word in sorted(counts, key=lambda word: (-counts[word], word)):
    print(word, counts[word])
