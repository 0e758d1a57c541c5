#lang racket/base
;; Decides what each name in a test's expression means, and evaluates the expression.
;;
;; A name comes from the `modules` if they have it, then from the student's files, then from their
;; language. Each name is given its own context, so that the order can differ from name to name.

(require (for-syntax racket/base)
         syntax/toplevel
         "declare.rkt"
         "guard.rkt"
         "source.rkt")

(provide make-scope scope-language scope-fixed? students-name own? bound? define-stand-in
         warm-up evaluate evaluate-syntax expand-expression embed)

;; `fixed?` is whether the suite names the level. The last four are contexts for `datum->syntax`.
(struct scope (language fixed? namespace helpers students level full))

(define (context-of namespace) (parameterize ([current-namespace namespace]) (namespace-symbol->identifier 'x)))

;; A context in which just the exports of the module `spec` are bound.
(define (importing spec)
  (define context ((make-syntax-introducer) (datum->syntax #f 'x)))
  (eval-syntax #`(#%require #,(datum->syntax context spec)))
  context)

(define (make-scope program)
  (define (inside unit) (module->namespace (unit-name unit)))
  (define (exported helper) (importing `(file ,(path->string (unit-name helper)))))
  (define namespaces (map inside (program-units program)))
  (define language (unit-language (car (program-units program))))
  (scope language
         (and (program-level program) #t)
         (car namespaces)
         (map exported (program-helpers program))
         (map context-of namespaces)
         (importing (if (guardable? language) language 'racket))
         (importing (if (program-level program) 'racket/base 'racket))))

(define (binding context name) (identifier-binding (datum->syntax context name)))

;; The first of `contexts` that has `name` from a file of the working directory.
(define (defining contexts name)
  (for/first ([context contexts]
              #:when (let ([found (binding context name)])
                       (and (pair? found)
                            (in-work? (resolved-module-path-name (module-path-index-resolve (car found)))))))
    context))

;; The identifier for `name`, if the student's files define it.
(define (students-name scope name)
  (define context (defining (scope-students scope) name))
  (and context (datum->syntax context name)))

(define (own? scope name) (defining (append (scope-helpers scope) (scope-students scope)) name))
(define (bound? scope name) (binding (context-for scope name 'student) name))

;; No assignment asks for these, and a student's own could make any test pass.
(define reserved '(#%datum quote equal? eqv? eq? =))

(define (constructor? scope name)
  (define id (and (not (memq name '(list cons vector))) (students-name scope name)))
  (and id (with-handlers ([exn:fail? not]) (struct-constructor-procedure? (evaluate-syntax scope id)))))

;; `first` says whose meaning wins: the `student`'s, the language `level`'s, or `full` Racket's.
(define (context-for scope name first)
  (define (having . contexts) (for/first ([context contexts] #:when (binding context name)) context))
  (define students (scope-students scope))
  (or (defining (scope-helpers scope) name)
      (and (eq? first 'full) (not (defining students name)) (having (scope-full scope)))
      (and (or (memq name reserved) (and (not (eq? first 'student)) (not (constructor? scope name))))
           (having (scope-level scope)))
      (defining students name)
      (apply having students)
      (and (not (scope-fixed? scope)) (having (scope-full scope)))
      (car students)))

(define (in-scope scope expression first)
  (define calls (context-for scope '#%app (if (and (eq? first 'student) (guardable? (scope-language scope))) 'level first)))
  (define literals (context-for scope '#%datum first))
  (let walk ([part expression])
    (define datum (if (syntax? part) (syntax-e part) part))
    (define (placed context content) (if (syntax? part) (datum->syntax context content part part) content))
    (cond [(symbol? datum) (placed (context-for scope datum first) datum)]
          [(pair? datum)
           ;; The first levels refuse to call a variable, which is what racket/base's `define` makes.
           (define own-call? (and (teaching? (scope-language scope)) (head-of part) (students-name scope (head-of part))))
           (placed (if own-call? (scope-full scope) calls) (cons (walk (car datum)) (walk (cdr datum))))]
          [(vector? datum) (placed literals (for/vector ([item datum]) (walk item)))]
          [(embedded? datum) #`(#%plain-app '#,(λ () (embedded-value datum)))]
          [else (placed (if (null? datum) calls literals) datum)])))

;; A value to be part of an expression as it is: not copied, and not made immutable.
(struct embedded (value))
(define (embed value) (embedded value))

(define (evaluate-syntax scope code) (eval-syntax code (scope-namespace scope)))

(define (first-order? scope) (memq (scope-language scope) '(lang/htdp-beginner lang/htdp-beginner-abbr)))

(define-syntax (first-order-stand-in stx)
  (syntax-case stx ()
    [(_ argument ...) #'(list argument ...)]
    [_ #'#f]))

;; Defines `name` so that an expression which uses it can be expanded, as a function or as a constant.
(define (define-stand-in scope name)
  (define id (datum->syntax (car (scope-students scope)) name))
  (evaluate-syntax scope
                   (if (first-order? scope)
                       #`(define-syntaxes (#,id) (make-rename-transformer (quote-syntax first-order-stand-in)))
                       #`(define-values (#,id) #f))))

;; The expression's code. If its teaching language cannot express it and `full?`, it is full Racket.
(define (expand-expression scope expression first full?)
  (define (expand-as first) (expand-syntax-top-level-with-compile-time-evals (in-scope scope expression first)))
  (parameterize ([current-namespace (scope-namespace scope)])
    (with-handlers ([(λ (error) (and full? (exn:fail:syntax? error)))
                     (λ (_) (expand-as 'full))])
      (expand-as first))))

;; Racket would complain of a missing function only once it is called, and a test that expects an
;; error would take that for the student's own.
(define (refuse-undefined-calls scope code unbound)
  (let walk ([part code])
    (syntax-case* part (quote define-values #%app #%top) (λ (a b) (eq? (syntax-e a) (syntax-e b)))
      [(quote _) (void)]
      [(define-values ids value) (begin (set! unbound (remq* (syntax->datum #'ids) unbound)) (walk #'value))]
      [(#%app (#%top . name) argument ...)
       (begin (when (memq (syntax-e #'name) unbound) (evaluate-syntax scope #'(#%top . name)))
              (walk #'(argument ...)))]
      [(item ...) (for-each walk (syntax->list part))]
      [_ (void)])))

;; The value of an expression. Several values are one list, headed by `values`.
(define (evaluate scope expression first [full? #f])
  (define fall-back? (and (teaching? (scope-language scope)) (or full? (not (scope-fixed? scope)))))
  (define unbound (filter (λ (name) (not (bound? scope name))) (symbols-of expression)))
  (define code
    (if (or fall-back? (pair? unbound))
        (expand-expression scope expression first fall-back?)
        (in-scope scope expression first)))
  (when (pair? unbound) (refuse-undefined-calls scope code unbound))
  (forget-place!)
  (call-with-values (λ () (evaluate-syntax scope code)) (case-lambda [(value) value] [all (cons 'values all)])))

;; The first expression in a namespace sets its macros up, which no fork should repeat. In the first
;; teaching languages the student's functions are macros too, and expanding one runs none of their code.
(define (warm-up scope)
  (define (macro? name) (eq? scope (namespace-variable-value name #t (λ () scope) (scope-namespace scope))))
  (evaluate scope (datum->syntax #f 0) 'student)
  (when (first-order? scope)
    (for/first ([name (namespace-mapped-symbols (scope-namespace scope))]
                #:when (and (students-name scope name) (macro? name)))
      (expand-expression scope (datum->syntax #f (list name 0)) 'student #f))))
