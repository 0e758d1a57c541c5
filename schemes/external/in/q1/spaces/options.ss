(desc "names with spaces")
(args "old notes" "a b" new)
