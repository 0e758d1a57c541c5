(desc "odd spacing, and no words at all")
(value 2)
(hint "what does \"\".split(\" \") return?")
