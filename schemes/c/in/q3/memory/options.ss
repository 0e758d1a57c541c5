(desc "no leaks or bad accesses")
(hint "pop must free the node that it removes")
(memcheck asan)
