#lang racket/base
;; Calls a student's function for a function case, and sends back what it gave as data.

(require racket/set
         "guard.rkt"
         "load.rkt"
         "print.rkt"
         "scope.rkt"
         "script.rkt"
         "server.rkt"
         "source.rkt"
         "wire.rkt")

(provide run-call)

;; Past these, a value is cyclic or could not be compared anyway.
(define max-depth 400)
(define max-parts 20000000)

;; An argument as the student would have typed it; or, if it is to be changed, in a form that can be.
(define (argument value exact? mutable?)
  (let convert ([value value])
    (cond [(list? value) ((if mutable? list->vector values) (map convert value))]
          [(hash? value)
           ((if mutable? make-hash make-immutable-hash)
            (hash-map value (λ (key item) (cons (argument key exact? #f) (convert item)))))]
          [(and exact? (flonum? value) (rational? value))
           (string->number (number->string value) 10 'number-or-false 'decimal-as-exact)]
          [else value])))

(define (plain whole)
  (define budget max-parts)
  (let/ec give-up
    (let convert ([value whole] [depth 0])
      (define (inside items) (for/list ([item items]) (convert item (add1 depth))))
      (set! budget (sub1 budget))
      (when (or (negative? budget) (> depth max-depth)) (give-up (opaque "#<a cyclic or enormous value>")))
      (cond [(or (real? value) (string? value) (symbol? value) (boolean? value) (char? value) (void? value)) value]
            [(or (list? value) (vector? value)) (inside value)]
            [(hash? value) (unordered #\m (hash-count value) (inside (apply append (hash-map value list))))]
            [(generic-set? value) (let ([items (set->list value)]) (unordered #\e (length items) (inside items)))]
            [else (opaque (show value 2000))]))))

;; A suite that serves several languages says `count_words` for Racket's `count-words`.
(define (find-function scope name)
  (for/first ([spelling (list name (regexp-replace* #rx"_" name "-"))]
              #:when (students-name scope (string->symbol spelling)))
    (string->symbol spelling)))

;; Why `function` cannot be called with `count` arguments, if it cannot.
(define (misfit scope function count)
  (define (arguments count) (format "~a argument~a" count (if (eqv? count 1) "" "s")))
  ;; In the first teaching languages a function is a macro, which checks its arguments itself.
  (define value (with-handlers ([exn:fail:syntax? (λ (_) void)]) (evaluate-syntax scope (students-name scope function))))
  (cond [(not (procedure? value)) (format "expected ~a to be a function, found ~a" function (show value 200))]
        [(procedure-arity-includes? value count) #f]
        [else (define arity (procedure-arity value))
              (format "expected ~a to take ~a, found that it takes ~a"
                      function (arguments count) (if (integer? arity) (arguments arity) "another number"))]))

;; `mode` is 0 for the result, 1 for the first argument afterwards, and 2 for either.
(define (run-call scope name mode given)
  (define arguments
    (for/list ([value given] [index (in-naturals)])
      (argument value (teaching? (scope-language scope)) (and (zero? index) (positive? mode)))))
  (define function (find-function scope name))
  (define (call)
    (define code (expand-expression scope (datum->syntax #f (cons function (map embed arguments))) 'student #f))
    (λ () (call-with-values (λ () (evaluate-syntax scope code)) (case-lambda [(value) value] [all all]))))
  ;; Until the function has been entered, an error must not count as one that it raised.
  (define run
    (catching explain
              (λ () (if function (or (misfit scope function (length arguments)) (call))
                        (format "expected a function named ~a, and found none" name)))))
  (forget-place!)
  (if (string? run)
      (send! "missing" run)
      (catching send-failure
                (λ ()
                  (define result (run))
                  (send! "value" (plain (if (or (= mode 1) (and (= mode 2) (void? result))) (car arguments) result)))))))
