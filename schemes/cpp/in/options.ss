(language cpp)
(flags -Wall)
(timeout 5)
