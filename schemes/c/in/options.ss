(language c)
(flags -Wall)
(timeout 5)
