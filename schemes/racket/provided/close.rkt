#lang racket/base

(provide close?)

(define (close? result expected)
  (and (real? result) (<= (abs (- result expected)) 0.001)))
