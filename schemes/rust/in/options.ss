(language rust)
(timeout 5)
