(language java)
(timeout 5)
