(language javascript)
(timeout 5)
