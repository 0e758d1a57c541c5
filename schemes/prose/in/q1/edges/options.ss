(desc "negative and repeated numbers")
