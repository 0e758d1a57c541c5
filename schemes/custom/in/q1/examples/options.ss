(desc "a few short words")
(words "" "1" "11" "0101")
