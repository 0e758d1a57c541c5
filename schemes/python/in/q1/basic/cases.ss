(case ("the cat") (map ("the" 1) ("cat" 1)))
(case ("to be or not to be") (map ("to" 2) ("be" 2) ("or" 1) ("not" 1)))
(case ("Go go GO") (map ("go" 3)))
