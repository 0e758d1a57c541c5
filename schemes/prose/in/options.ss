(language prose/python)
(loadcode "answer.txt")
(timeout 5)
