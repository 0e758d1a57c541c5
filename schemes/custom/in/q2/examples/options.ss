(desc "small numbers")
(words "0" "10" "11" "1001")
