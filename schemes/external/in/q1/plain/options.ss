(desc "plain names")
(args c a b)
