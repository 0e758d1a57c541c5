; A list is a pointer and a length. A returned list's length goes through a last int *.
(desc "keeping the even numbers")
(function evens)
(signature ((list int)) (list int))
