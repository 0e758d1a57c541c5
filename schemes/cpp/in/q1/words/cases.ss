(case ("to be or not to be") (map ("to" 2) ("be" 2) ("or" 1) ("not" 1)))
(case ("") (map) (desc "no words"))
