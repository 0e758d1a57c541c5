#lang racket/base
;; What a custom language's definitions.ss may require.

(require "private/output.rkt")

(provide handled-marker unhandled-marker bad-value-marker
         current-verbosity current-value current-desc current-timeout current-memory submission-directory
         current-verbosity-threshold cond-print)

;; The answers of `parse-option` and `interpret-file`.
(define handled-marker 'handled)
(define unhandled-marker 'not-handled)
(define bad-value-marker 'bad-value)

;; The keys that every table has.
(define current-verbosity 'current-verbosity)
(define current-value 'current-value)
(define current-desc 'current-desc)
(define current-timeout 'current-timeout)
(define current-memory 'current-memory)
(define submission-directory 'submission-directory)

(define current-verbosity-threshold (make-parameter 1))

;; Prints if the threshold is at least `min-verbosity`. With no arguments, `~` is not special.
(define (cond-print min-verbosity pattern . arguments)
  (when (>= (current-verbosity-threshold) min-verbosity)
    ((current-diagnostics) (if (null? arguments) (format "~a" pattern) (apply format pattern arguments)))))
