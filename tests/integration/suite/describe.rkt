#lang racket/base
;; Reads each NUL-separated text on stdin, and prints a line that describes it as reader.rs does.
(require racket/port racket/string)

(define (codes text)
  (string-join (for/list ([c text]) (number->string (char->integer c))) "."))

(define (describe datum)
  (cond [(list? datum) (format "(~a)" (string-join (map describe datum)))]
        [(string? datum) (format "string:~a" (codes datum))]
        [(symbol? datum) (format "symbol:~a" (codes (symbol->string datum)))]
        [(boolean? datum) (if datum "true" "false")]
        [(char? datum) (format "char:~a" (char->integer datum))]
        [(rational? datum) (format "number:~a" (inexact->exact datum))]
        [(real? datum) "number:"]
        [else "other"]))

(for ([text (string-split (port->string) "\0" #:trim? #f)])
  (displayln (with-handlers ([exn:fail:read? (λ (_) "error")])
               (parameterize ([read-decimal-as-inexact #f])
                 (describe (port->list read (open-input-string text)))))))
