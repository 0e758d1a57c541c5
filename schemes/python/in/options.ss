; These hold for every test below, unless a deeper options.ss replaces them.
(language python)
(loadcode "words.py")
(timeout 1)
