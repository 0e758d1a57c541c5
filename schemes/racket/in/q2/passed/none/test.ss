(desc "no courses")
(result (passed empty))
(expected empty)
