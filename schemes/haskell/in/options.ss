(language haskell)
(timeout 5)
