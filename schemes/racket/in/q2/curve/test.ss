(desc "adds the bonus")
(visibility public)
(result (curve (make-course "ART 101" 71) 4))
(expected (make-course "ART 101" 75))
