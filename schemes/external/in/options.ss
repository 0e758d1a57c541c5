(language external)
(loadcode "newest.sh")
(timeout 1)
