(desc "run-length encoding")
(hint "is the last run counted too?")
(function encode)
(signature (string) (list (tuple char int)))
