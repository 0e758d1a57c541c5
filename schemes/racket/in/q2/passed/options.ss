(forbid reverse)
