; Has no destructor.
(total 6)
(fails q3/memory)
