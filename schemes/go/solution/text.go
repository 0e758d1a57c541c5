package main

import (
	"errors"
	"fmt"
)

// Encode writes each run of a character as the character and its count.
func Encode(text string) string {
	letters, encoded, start := []rune(text), "", 0
	for end := 1; end <= len(letters); end++ {
		if end == len(letters) || letters[end] != letters[start] {
			encoded += fmt.Sprintf("%c%d", letters[start], end-start)
			start = end
		}
	}
	return encoded
}

// Longest gives the first of the longest words, and its index.
func Longest(words []string) (string, int, error) {
	if len(words) == 0 {
		return "", 0, errors.New("no words")
	}
	best := 0
	for i, word := range words {
		if len(word) > len(words[best]) {
			best = i
		}
	}
	return words[best], best, nil
}
