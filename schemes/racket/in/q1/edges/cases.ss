(case (80) (symbol A))
(case (79.5) (symbol B))
(case (50) (symbol D))
(case (0) (symbol F))
