(desc "very short inputs")
(compare tokens)
