tally = Tally()
for word in ["pear", "fig", "plum", "fig", "pear", "apple"]:
    tally.add(word)

result = tally.top(3)
expected = ["fig", "pear", "apple"]
