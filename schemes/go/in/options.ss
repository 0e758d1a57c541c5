(language go)
(timeout 5)
