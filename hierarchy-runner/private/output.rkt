#lang racket/base
;; Where `cond-print` writes. runtests keeps that apart from the output that a test is judged on.

(provide current-diagnostics)

;; A procedure that takes the text.
(define current-diagnostics (make-parameter display))
