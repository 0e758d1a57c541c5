tally = Tally()
tally.add("fig")

result = tally.top(5)
expected = ["fig"]
