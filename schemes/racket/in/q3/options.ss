; A square root is inexact, so `equal?` would be too strict.
(modules "close.rkt")
(equal close?)
