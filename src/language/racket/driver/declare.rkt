#lang racket/base
;; Compiles the student's files and the provided modules, without running them.

;; What is put into a student's module has a name that neither they nor their language would bind.
(require (only-in racket/base [#%require runtests:require] [#%provide runtests:provide]
                  [#%plain-module-begin runtests:module-begin])
         (rename-in "guard.rkt" [guarded runtests:guarded] [teaching-body runtests:teaching-body])
         "print.rkt"
         "source.rkt")

(provide (struct-out program) (struct-out unit)
         declare-program guardable? in-work? imports-of current-culprit do-without-display!)

;; `level` is the suite's teaching language, if it names one. `units` are the files under test and
;; `helpers` the `modules`.
(struct program (level units helpers forgiving?))
(struct unit (name language))

;; Called with each file of the working directory as it is begun, and with #f once it is done.
(define current-culprit (make-parameter void))

(define here (variable-reference->module-source (#%variable-reference)))
(define (sibling name) (let-values ([(directory _name _dir?) (split-path here)]) (build-path directory name)))
(define work (current-directory))

;; The name within the working directory of a module's file, if that is where it is.
(define (in-work? name)
  (define path (if (pair? name) (car name) name))
  (define prefix (path->string work))
  (define text (and (path? path) (path->string path)))
  (and text (regexp-match? (string-append "^" (regexp-quote prefix)) text) (substring text (string-length prefix))))

;; Racket names the module in "a.ss" as if it were in "a.rkt".
(define (module-name file) (simplify-path (build-path work (regexp-replace #rx"[.]ss$" file ".rkt")) #f))

(define (imports-of name)
  (define self (if (pair? name) `(submod ,@name) name))
  (for/list ([import (cdr (or (assv 0 (module->imports self)) '(0)))])
    (resolved-module-path-name
     (let resolve ([index import])
       (define-values (path base) (module-path-index-split index))
       (if path
           ((current-module-name-resolver) path (if (module-path-index? base) (resolve base) base) #f #f)
           (make-resolved-module-path name))))))

;; Other languages, such as Typed Racket, must see their forms as written.
(define (guardable? language)
  (or (teaching? language) (memq language '(racket racket/base scheme scheme/base mzscheme plai))))

(define checks
  '(check-expect check-within check-error check-member-of check-range check-random check-satisfied check-property))

(define (without-tests forms)
  (define defined (defined-names forms))
  (for/list ([form forms]
             #:unless (and (memq (head-of form) checks) (not (memq (head-of form) defined)))
             #:unless (syntax-case form ()
                        [(_ name . _) (and (memq (head-of form) '(module module+ module*)) (eq? (syntax-e #'name) 'test))]
                        [_ #f]))
    form))

(define (provides? form) (memq (head-of form) '(provide provide/contract)))

;; Imports from `helpers` only what the forms use and do not define, so that no name can clash.
(define (helper-requires helpers forms)
  (define used (for*/hasheq ([form forms] [name (symbols-of form)]) (values name #t)))
  (define defined (defined-names forms))
  (for/list ([helper helpers])
    (define-values (variables macros) (module->exports (unit-name helper)))
    (define names
      (for*/list ([phase (append variables macros)]
                  #:when (eqv? (car phase) 0)
                  [export (cdr phase)]
                  #:when (and (hash-ref used (car export) #f) (not (memq (car export) defined))))
        (car export)))
    (list #'runtests:require `(only (file ,(path->string (unit-name helper))) ,@names))))

(define (module-form language requires forms path)
  (define base (and path (guardable? language) (file-base (in-work? path))))
  (define (wrap form)
    (define parts (syntax->list form))
    (cond [(or (not base) (memq (head-of form) '(: define-signature require provide module module*))) form]
          [(and (eq? (head-of form) 'module+) parts (pair? (cdr parts)))
           (datum->syntax form (list* (car parts) (cadr parts) (map wrap (cddr parts))) form)]
          [else (list #'runtests:guarded path base (+ base (or (syntax-line form) 0)) form)]))
  (define body `(#%module-begin ,@requires ,@(map wrap forms)))
  (define macros (list #'runtests:require `(only (file ,(path->string (sibling "guard.rkt"))))))
  (datum->syntax
   #f
   (list #'module 'student language
         (cond [(teaching? language) (list #'runtests:module-begin macros (list #'runtests:teaching-body body))]
               [base (list* (car body) macros (cdr body))]
               [else body]))))

;; The top-level form that a syntax error is in, unless that is a definition.
(define (form-at error forms)
  (for*/first ([part (exn:fail:syntax-exprs error)]
               [form forms]
               #:when (and (syntax-position part) (syntax-position form) (syntax-span form)
                           (equal? (syntax-source part) (syntax-source form))
                           (< -1 (- (syntax-position part) (syntax-position form)) (syntax-span form)))
               #:unless (regexp-match? #rx"^(define|struct$|begin$)" (format "~a" (head-of form))))
    form))

;; Declares the forms. With `note`, a form that does not compile is left out unless it is a definition.
(define (declare-forgiving declare forms note)
  (let retry ([forms forms] [missing #f])
    (define error (with-handlers ([exn:fail:syntax? values]) (declare forms) #f))
    (define broken (and error note (form-at error forms)))
    (cond [broken
           (note (describe error))
           (retry (remq broken forms) (or missing (and (eq? (head-of broken) 'require) error)))]
          ;; A library that is missing explains the names that are.
          [error (raise (or missing error))])))

(define universes
  (list* '2htdp/universe 'teachpack/2htdp/universe
         (for*/list ([name '("universe.rkt" "universe.ss")]
                     [spec `((lib ,name "teachpack" "2htdp") (lib ,name "2htdp") (lib ,(string-append "2htdp/" name)))])
           spec)))

;; There is no display. 2htdp/universe has a stand-in, and any other `require` that would open one is
;; a syntax error, so that a teachpack which the code never uses can be passed over.
(define (do-without-display!)
  (define-values (resolve load) (values (current-module-name-resolver) (current-load/use-compiled)))
  ;; A library's own imports are loaded only after it has been resolved.
  (define latest-spec #f)
  (current-load/use-compiled
   (λ (path expected)
     (when (regexp-match? #rx"/mred/private/wx/platform[.]rkt$" path)
       (raise-syntax-error 'require "this library needs a display, and tests have none" latest-spec))
     (load path expected)))
  (current-module-name-resolver
   (case-lambda
     [(name namespace) (resolve name namespace)]
     [(path from stx load?)
      (when stx (set! latest-spec stx))
      (resolve (if (member path universes) (sibling "universe.rkt") path) from stx load?)])))

;; Declares `modules` and then `files`. With no files, an empty module in `language` stands for them.
(define (declare-program level language files modules provided note)
  (define languages (make-hash))
  (define helpers '())
  (define (declare-file path name)
    (define file (in-work? path))
    (define students? (not (member file provided)))
    (define tested? (and students? (member file files)))
    ((current-culprit) file)
    (define read (read-source path (and tested? level) (or level 'racket)))
    (define forms (without-tests (source-forms read)))
    (define requires
      (cond [tested? (helper-requires helpers forms)]
            ;; The teaching languages have no `provide`.
            [(and (member file modules) (not (ormap provides? forms))) (list (list #'runtests:provide '(all-defined)))]
            [else '()]))
    (hash-set! languages name (source-language read))
    (parameterize ([current-module-declare-name (make-resolved-module-path name)]
                   [current-module-declare-source path]
                   [current-load-relative-directory (let-values ([(base _name _dir?) (split-path path)]) base)])
      (declare-forgiving (λ (forms) (eval (module-form (source-language read) requires forms (and students? path))))
                         forms
                         (and students? note)))
    ((current-culprit) #f))
  ;; A file here is always read from its source, so that no compiled/ folder can stand in for it.
  (define load-library (current-load/use-compiled))
  (current-load/use-compiled
   (λ (path expected)
     (define file (and expected (in-work? path)))
     (define spellings (if file (list file (regexp-replace #rx"[.]rkt$" file ".ss")) '()))
     (define found (or (for/or ([name spellings]) (and (member name provided) name))
                       (for/or ([name spellings]) (and (file-exists? (build-path work name)) name))))
     (cond [(not found) (load-library path expected)]
           [(not (hash-ref languages path #f)) (declare-file (build-path work found) path)])))
  (define (declared file)
    (define name (module-name file))
    (module-declared? name #t)
    (unit name (hash-ref languages name)))
  (set! helpers (map declared modules))
  (define (empty-unit)
    (define name (module-name ".empty"))
    (parameterize ([current-module-declare-name (make-resolved-module-path name)])
      (eval (module-form language '() '() #f)))
    (unit name language))
  (program level (if (null? files) (list (empty-unit)) (map declared files)) helpers (and note #t)))
