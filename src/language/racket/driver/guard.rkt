#lang racket/base
;; The macros that are wrapped around a student's top-level forms. They let the rest of a module
;; run when one form fails, and they keep track of which line is running.

(require (for-syntax racket/base syntax/kerncase)
         (only-in '#%flfxnum make-fxvector fxvector-ref fxvector-set!))

(provide guarded teaching-body current-guard file-base current-place forget-place!)

;; A place is a line number plus the base of its file.
(define lines-per-file 1000000)
(define files (make-hash))
(define (file-base name) (hash-ref! files name (* lines-per-file (hash-count files))))

;; A store before each call costs next to nothing, where a continuation mark would slow tight
;; loops several times over, and Racket's own stack traces leave out inlined and tail calls.
(define latest (make-fxvector 1 0))
(define (at place value) (fxvector-set! latest 0 place) value)
(define (forget-place!) (at 0 (void)))

;; The file and line of the student's latest call, such as "a.rkt:5".
(define (current-place)
  (define place (fxvector-ref latest 0))
  (for/first ([(name base) files] #:when (< base place (+ base lines-per-file)))
    (format "~a:~a" name (- place base))))

;; Called with a thunk that runs one form, and another to call instead if that fails.
(define current-guard (make-parameter (λ (run instead) (run))))

(define (attempt place run) (at place #f) ((current-guard) run void))

(define undefined '())

(define (attempt-definition place names run)
  (at place #f)
  ((current-guard) run (λ () (set! undefined names) (apply values names))))

;; A definition that failed had to give some value. This takes it away again.
(define (settle module)
  (for ([name undefined]) (namespace-undefine-variable! name (variable-reference->namespace module)))
  (set! undefined '()))

(define (keep _) (void))

(begin-for-syntax
  (define (headed-by? pattern form)
    (define head (if (pair? (syntax-e form)) (car (syntax-e form)) form))
    (and (identifier? head) (regexp-match? pattern (symbol->string (syntax-e head)))))

  ;; Adds `at` to each call in fully expanded code that was written in `file`.
  (define (trace code file base)
    ;; A call that a macro made, such as the check of an `if`'s question, has its argument's line.
    (define (line-of call)
      (for/or ([part (cons call (cddr (syntax->list call)))])
        (and (equal? (syntax-source part) file) (syntax-line part))))
    (let walk ([form code])
      (define (rebuild parts) (datum->syntax form parts form form))
      (define (after count)
        (rebuild (for/list ([part (syntax->list form)] [index (in-naturals)])
                   (if (< index count) part (walk part)))))
      (define (clause part)
        (define parts (syntax->list part))
        (cons (car parts) (map walk (cdr parts))))
      (kernel-syntax-case form #f
        [(#%plain-lambda . _) (after 2)]
        [(set! . _) (after 2)]
        [(case-lambda part ...) (rebuild (cons (car (syntax-e form)) (map clause (syntax->list #'(part ...)))))]
        [(head (binding ...) body ...)
         (and (identifier? #'head) (ormap (λ (id) (free-identifier=? id #'head)) (list #'let-values #'letrec-values)))
         (rebuild (list* #'head (map clause (syntax->list #'(binding ...))) (map walk (syntax->list #'(body ...)))))]
        [(#%plain-app function argument ... last)
         (line-of form)
         (rebuild (append (list (car (syntax-e form)))
                          (map walk (syntax->list #'(function argument ...)))
                          (list #`(#%plain-app at '#,(+ base (line-of form)) #,(walk #'last)))))]
        [(#%plain-app . _) (after 1)]
        [(if . _) (after 1)]
        [(begin . _) (after 1)]
        [(begin0 . _) (after 1)]
        [(with-continuation-mark . _) (after 1)]
        [(#%expression . _) (after 1)]
        [_ form]))))

;; As an expression, this is expanded only once all of the module's definitions are known.
(define-syntax (traced stx)
  (syntax-case stx ()
    [(_ file base code) (trace (local-expand #'code 'expression '()) (syntax-e #'file) (syntax-e #'base))]))

(define-syntax (variable-names stx)
  #`'#,(for/list ([id (cdr (syntax->list stx))]) (cadr (identifier-binding id))))

(define-syntax (guarded stx)
  (syntax-case stx ()
    [(_ file base place written)
     (let ([form (local-expand #'written 'module (list* #'#%provide #'#%require #'#%declare #'module #'module*
                                                        (kernel-form-identifier-list)))])
       (kernel-syntax-case form #f
         [(begin part ...) #'(begin (guarded file base place part) ...)]
         ;; Guarding a structure type or a function would only hide it from the optimizer.
         [(define-values (id . _) _) (headed-by? #rx"^struct:" #'id) form]
         [(define-values ids code)
          (and (pair? (syntax-e #'code)) (headed-by? #rx"^(λ|(.*-)?lambda|quote)$" #'code))
          (syntax/loc form (define-values ids (traced file base code)))]
         [(define-values (id ...) code)
          ;; The compiler checks each use of a variable that is assigned and is mentioned early.
          #`(begin (#%plain-app keep (#%plain-lambda () (begin (set! id id) ... #f)))
                   #,(syntax/loc form
                       (define-values (id ...)
                         (attempt-definition place (variable-names id ...) (λ () (traced file base code)))))
                   (#%plain-app settle (#%variable-reference)))]
         [(define-syntaxes . _) form]
         [(begin-for-syntax . _) form]
         [(#%require . _) form]
         [(#%provide . _) form]
         [(#%declare . _) form]
         [(module . _) form]
         [(module* . _) form]
         [_ #`(#%plain-app attempt place (#%plain-lambda () (traced file base #,form)))]))]))

;; A teaching language's module body, less the submodules that it adds to run tests and to set up
;; printing. They load the drawing library, which takes longer than all the rest of a student's file.
(define-syntax (teaching-body stx)
  (syntax-case stx ()
    [(_ (module-begin form ...))
     #`(begin #,@(for/list ([part (cdr (syntax->list ((syntax-local-value #'module-begin) #'(module-begin form ...))))]
                            #:unless (headed-by? #rx"^module[+*]?$" part))
                   part))]))
