(desc "no leaks or bad accesses")
(hint "the destructor must free the nodes that are left")
(memcheck asan)
