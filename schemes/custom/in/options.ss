; This language is defined in languages/dfa/definitions.ss.
(language dfa)
(timeout 5)
