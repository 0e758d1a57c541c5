; Students are asked to say in one sentence what this does:
;
;     def foo(values):
;         best = values[0]
;         for value in values:
;             if value > best:
;                 best = value
;         return best
;
; The model is told the function's name, so the name must not give the answer away.
(function foo)
(assumptions "the argument is a list of integers that is not empty")
