#lang racket/base
;; Evaluates the expressions of a test.ss, and sends their values out to be compared.

(require racket/set
         "load.rkt"
         "print.rkt"
         "scope.rkt"
         "server.rkt"
         "source.rkt"
         "wire.rkt")

(provide run-script probe-script send-failure explain)

(define max-parts 4000000)
(define max-shown 200000)

;; An order for keys. Numbers go by size, so that those within a tolerance of each other line up.
(define (flat<? as bs)
  (define (ordered? item) (and (real? item) (= item item)))
  (cond [(or (null? as) (null? bs)) (pair? bs)]
        [else (define-values (a b) (values (car as) (car bs)))
              (cond [(equal? a b) (flat<? (cdr as) (cdr bs))]
                    [(not (eq? (ordered? a) (ordered? b))) (ordered? a)]
                    [(and (ordered? a) (not (= a b))) (< a b)]
                    [(and (string? a) (string? b)) (string<? a b)]
                    [else (bytes<? (encode (list a)) (encode (list b)))])]))

;; A value as a flat list of numbers, strings and labels, so that it may be nested to any depth.
;; Two lists are the same just when the values are `equal?`, except that a structure is judged by
;; its fields and never by its own say-so. What cannot be taken apart is numbered in `objects`.
(define (flatten whole objects)
  (define budget max-parts)
  (define (label pattern . parts) (string->symbol (apply format pattern parts)))
  (define (object value) (label "object ~a" (hash-ref! objects value (hash-count objects))))
  (let/ec give-up
    (reverse
     (let walk ([value whole] [flat '()])
       (define (compound kind items) (for/fold ([flat (cons kind flat)] #:result (cons 'end flat)) ([item items])
                                       (walk item flat)))
       (define (keyed kind pairs)
         (define entries (for/list ([pair pairs]) (cons (reverse (walk (car pair) '())) (cdr pair))))
         (for/fold ([flat (cons kind flat)] #:result (cons 'end flat)) ([entry (sort entries flat<? #:key car)])
           (walk (cdr entry) (foldl cons flat (car entry)))))
       (set! budget (sub1 budget))
       ;; It is cyclic, or shares its parts so much that it might as well be.
       (when (negative? budget) (give-up (list (object whole))))
       (cond [(or (flonum? value) (rational? value) (string? value) (boolean? value) (char? value) (void? value))
              (cons value flat)]
             [(and (symbol? value) (symbol-interned? value)) (cons (symbol->string value) (cons 'symbol flat))]
             [(number? value) (compound 'complex (list (real-part value) (imag-part value)))]
             [(list? value) (compound 'list value)]
             [(pair? value) (walk (cdr value) (walk (car value) (cons 'pair flat)))]
             [(mpair? value) (walk (mcdr value) (walk (mcar value) (cons 'mpair flat)))]
             [(vector? value) (compound 'vector value)]
             [(box? value) (compound 'box (list (unbox value)))]
             [(hash? value)
              (keyed (label "hash ~a" (list (immutable? value) (hash-equal? value) (hash-eq? value))) (hash->list value))]
             [(or (set? value) (set-mutable? value))
              (keyed (label "set ~a" (list (set? value) (set-equal? value) (set-eq? value))) (set-map value list))]
             [(struct-parts value) => (λ (parts) (compound (label "struct ~a" (car parts)) (cdr parts)))]
             [else (cons (object value) flat)])))))

;; The name that an error says is not defined, if neither the student nor the language has it.
(define (missing-name scope raised)
  (define name
    (cond [(exn:fail:contract:variable? raised) (exn:fail:contract:variable-id raised)]
          [(and (exn:fail:syntax? raised) (regexp-match? #rx"is not defined|unbound identifier" (exn-message raised)))
           (for/first ([part (exn:fail:syntax-exprs raised)] #:when (identifier? part)) (syntax-e part))]
          [else #f]))
  (and name (not (bound? scope name)) name))

;; Without the place in the test's own text, which the student has never seen.
(define (explain raised) (regexp-replace #rx"^test:+[0-9:]+ " (describe raised) ""))

(define (send-failure raised)
  (send! (if (exn:fail:out-of-memory? raised) "memory" "raised") (explain raised)))

;; The language's names win over the student's, unless the expression only works with theirs.
(define (evaluate-staffs scope expression [full? #f])
  (with-handlers ([(λ (raised) (and (exn:fail? raised) (ormap (λ (name) (students-name scope name)) (symbols-of expression))))
                   (λ (_) (evaluate scope expression 'student full?))])
    (evaluate scope expression 'level full?)))

(define (comparing equal first second) (datum->syntax #f (list equal (embed first) (embed second))))

;; Sends a tag and a value for each step that it gets through. The texts but `result` may be #f.
;; `refresh` gives the scope for `expected`, when that must not see what `result` did.
(define (run-script scope refresh result-text expected-text equal-text)
  (define (read text) (read-expression text (scope-language scope)))
  (define objects (make-hash))
  (define (send-value tag value)
    (send! tag (list (show value max-shown) (if (and expected-text (not equal-text)) (flatten value objects) '()))))
  (define (failed raised)
    (define name (missing-name scope raised))
    (cond [name (send! "missing" (format "~a is not defined" name))]
          [(exn:srclocs? raised) (send! "syntax" (explain raised))]
          [else (send-failure raised)]))
  (catching
   failed
   (λ ()
     (define result (evaluate scope (read result-text) 'student))
     (send-value "result" result)
     (when expected-text
       (define expression (read expected-text))
       (define stateful? (and refresh (ormap (λ (name) (own? scope name)) (symbols-of expression))))
       (define expected (evaluate-staffs (if stateful? (refresh) scope) expression))
       (send-value "expected" expected)
       (when equal-text
         (send! "equal" (and (evaluate-staffs scope (comparing (read equal-text) result expected) #t) #t)))))))

;; Whether a syntax error in `expression` could be put down to a macro or structure of the student's.
(define (needs-student? scope expression error)
  (define (unbound? part) (and (identifier? part) (not (bound? scope (syntax-e part)))))
  (define positions (filter values (map syntax-position (exn:fail:syntax-exprs error))))
  (let walk ([part expression])
    (define parts (syntax->list part))
    (and (for/or ([position positions]) (< -1 (- position (syntax-position part)) (syntax-span part)))
         (or (unbound? part) (and (pair? parts) (or (unbound? (car parts)) (ormap walk parts)))))))

;; With no student's code loaded, sends what is wrong with one part of a test, if it is not merely
;; the want of that code. Only `expected` is run; the others need the student's result.
(define (probe-script scope part text)
  (define teaching (teaching? (scope-language scope)))
  (define (failed raised)
    (if (or (missing-name scope raised)
            (exn:fail:filesystem? raised)
            (and (exn:fail:syntax? raised)
                 (not teaching)
                 (needs-student? scope (read-expression text (scope-language scope)) raised)))
        (send! "fine" "")
        (send-failure raised)))
  (catching
   failed
   (λ ()
     (define expression (read-expression text (scope-language scope)))
     (case part
       [("result")
        ;; A teaching language has no macros, so whatever it lacks can only be a student's variable.
        (for ([name (symbols-of expression)] #:when (and teaching (not (bound? scope name))))
          (define-stand-in scope name))
        (expand-expression scope expression 'student (not (scope-fixed? scope)))]
       [("expected") (evaluate scope expression 'level)]
       [else (expand-expression scope (comparing expression #f #f) 'level #t)
             (define function (evaluate scope expression 'full))
             (unless (and (procedure? function) (procedure-arity-includes? function 2))
               (error 'equal "expected a function of two arguments, given ~e" function))])
     (send! "fine" ""))))
