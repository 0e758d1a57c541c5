(desc "keeps the order")
(value 2)
(result (passed (list (make-course "ART 101" 71) (make-course "BIO 120" 49) (make-course "CS 135" 50))))
(expected (list "ART 101" "CS 135"))
