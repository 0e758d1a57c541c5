(case ("one") (map ("one" 1)))
(case ("") (map))
