#lang racket/base
;; Marks Beginning Student tests with racket/sandbox: each|once SOURCE TEST...
;; `each` makes an evaluator for each test, as BitterSuite does, and `once` shares one among them.
(require racket/file racket/sandbox)

(define-values (mode source tests)
  (let ([words (vector->list (current-command-line-arguments))])
    (values (car words) (cadr words) (cddr words))))

(define (new-evaluator)
  (parameterize ([sandbox-memory-limit #f] [sandbox-eval-limits '(60 #f)])
    (make-evaluator '(special beginner) (cadr (file->lines source)))))

(define shared (and (equal? mode "once") (new-evaluator)))

(for ([test tests])
  (define evaluator (or shared (new-evaluator)))
  (define-values (result expected)
    (apply values (for/list ([form (file->list test)]) (evaluator (cadr form)))))
  (displayln (if (equal? result expected) "PASS" "FAIL"))
  (flush-output)
  (unless shared (kill-evaluator evaluator)))
