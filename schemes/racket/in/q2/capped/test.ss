(desc "a curved mark stops at 100")
(result (curve (make-course "BIO 120" 98) 5))
(expected (make-course "BIO 120" 100))
