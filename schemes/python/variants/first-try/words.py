def count_words(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in text.lower().split(" "):
        counts[word] = counts.get(word, 0) + 1
    return counts


class Tally:
    def __init__(self) -> None:
        self.counts: dict[str, int] = {}

    def add(self, word: str) -> None:
        self.counts[word] = self.counts.get(word, 0) + 1

    def top(self, n: int) -> list[str]:
        best: list[str] = []
        while len(best) < n:
            left = [word for word in sorted(self.counts) if word not in best]
            if left:
                best.append(max(left, key=self.counts.__getitem__))
        return best
