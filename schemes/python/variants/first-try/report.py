from words import count_words

counts = count_words(input())
for word in sorted(counts, key=lambda word: (-counts[word], word)):
    print(word.ljust(3), counts[word])
