(total 0)
