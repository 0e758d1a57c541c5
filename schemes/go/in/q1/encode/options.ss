(desc "run-length encoding")
(hint "is the last run counted too?")
(function Encode)
(signature (string) string)
