#lang racket/base
;; Runs the top level of a declared program.

(require "declare.rkt"
         "guard.rkt"
         "print.rkt"
         "server.rkt")

(provide instantiate-libraries instantiate run-main fresh-namespace watching catching)

(define (module-path name) (cond [(pair? name) `(submod ,@name)] [(symbol? name) `',name] [else name]))

;; The program's own modules, each after those that it requires; and the libraries that they require.
(define (dependencies program)
  (define-values (own libraries) (values '() '()))
  (let visit ([names (map unit-name (append (program-helpers program) (program-units program)))])
    (for ([name names] #:unless (or (member name own) (member name libraries)))
      (cond [(in-work? name) (visit (imports-of name)) (set! own (cons name own))]
            [else (set! libraries (cons name libraries))])))
  (values (reverse own) (reverse libraries)))

;; This is part of the build, so that a library's start-up is not charged to a case.
(define (instantiate-libraries program)
  (define-values (_ libraries) (dependencies program))
  (for ([name libraries]) (dynamic-require (module-path name) #f)))

;; The result of `thunk`, or of `failed` on whatever it raises.
(define (catching failed thunk)
  (with-handlers ([(λ (_) #t) failed]) (thunk)))

;; Runs the modules. With `note`, a student's form that fails is reported to it and passed over.
(define (instantiate program note)
  (define (guard run instead)
    (tell! (format "~a\n" (current-place)))
    (define (failed message) (note message) (instead))
    (if note
        ((let/ec escape
           (parameterize ([exit-handler (λ (_) (escape (λ () (failed (format "exit was called (~a)" (current-place))))))])
             (catching (λ (raised) (λ () (failed (describe raised))))
                       (λ () (call-with-values run (λ results (λ () (apply values results)))))))))
        (run)))
  (define-values (own _) (dependencies program))
  ;; Whatever the code does to these is undone, so that it cannot take over the reading of a test.
  (parameterize ([current-guard guard]
                 [current-eval (current-eval)]
                 [current-compile (current-compile)]
                 [current-namespace (current-namespace)]
                 [current-module-name-resolver (current-module-name-resolver)]
                 [current-load/use-compiled (current-load/use-compiled)]
                 [current-inspector (current-inspector)])
    (for ([name own])
      ((current-culprit) (in-work? name))
      (forget-place!)
      (dynamic-require (module-path name) #f)
      ((current-culprit) #f))))

;; Runs the program as `racket FILE` would.
(define (run-main program)
  (define names (map unit-name (program-units program)))
  (define (run-first submodule)
    (for/first ([name names] #:when (module-declared? `(submod ,name ,submodule)))
      (dynamic-require `(submod ,name ,submodule) #f)))
  (run-first 'configure-runtime)
  (for ([unit (append (program-helpers program) (program-units program))]) (dynamic-require (unit-name unit) #f))
  (forget-place!)
  (run-first 'main))

;; A namespace in which the program is declared and has not been run.
(define (fresh-namespace program)
  (define-values (own libraries) (dependencies program))
  (define namespace (make-base-empty-namespace))
  (for ([name libraries]) (namespace-attach-module (current-namespace) (module-path name) namespace))
  (for ([name own]) (namespace-attach-module-declaration (current-namespace) (module-path name) namespace))
  namespace)

;; Calls `thunk`, and says whether forks can share what it did. They cannot share an open file's
;; position, another thread's progress or a child process. Any use of stdin is told at once,
;; because a loop that reads it may never end when it is empty.
(define (watching thunk)
  (define stdin (current-input-port))
  (define custodian (make-custodian))
  (define-values (watching? asked? spawned?) (values #t #f #f))
  (define (read-in buffer)
    (cond [watching? (unless asked? (tell! "stdin\n")) (set! asked? #t) eof]
          [else (define count (read-bytes-avail!* buffer stdin))
                (if (eqv? count 0) (wrap-evt stdin (λ (_) 0)) count)]))
  (define (on-file _who _path modes) (when (memq 'execute modes) (set! spawned? #t)))
  (parameterize ([current-input-port (make-input-port 'stdin read-in #f void)]
                 [current-custodian custodian]
                 [current-security-guard (make-security-guard (current-security-guard) on-file void)])
    (thunk))
  (set! watching? #f)
  (and (not spawned?) (null? (custodian-managed-list custodian (current-custodian)))))
