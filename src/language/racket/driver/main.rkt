#lang racket/base
;; The stack of servers: the language, then one student's compiled code, then that code once it has
;; run. Each is a fork of the one before, and a case is a fork of the second or the third.
;;
;; The arguments are the libraries to load, or `--text` and a file to print.
;; A stage's report is a list of tags, each with its text.

(require "call.rkt"
         "declare.rkt"
         "guard.rkt"
         "load.rkt"
         "print.rkt"
         "scope.rkt"
         "script.rkt"
         "server.rkt"
         "source.rkt")

(provide main)

(define (main . arguments)
  (if (equal? (car arguments) "--text") (display-text (cadr arguments)) (serve arguments)))

(define (serve libraries)
  (do-without-display!)
  (for ([library libraries])
    (define spec (string->symbol library))
    (dynamic-require spec #f)
    (dynamic-require spec (void)))
  (freeze-heap!)
  (apply compile-stage (await-fork)))

;; Runs a stage, which is given a procedure for notes. It returns the stage's result, or #f if it failed.
(define (reporting failure-tag stage)
  (define-values (report culprits) (values '() '()))
  (define (add! tag text) (set! report (list* text tag report)))
  (define (failed raised)
    (add! (if (exn:fail:out-of-memory? raised) "memory" failure-tag) (describe raised))
    (when (pair? culprits) (add! "culprit" (car culprits)))
    (when (missing-file? raised) (add! "missing-file" ""))
    #f)
  (define result
    (parameterize ([current-culprit (λ (file) (set! culprits (if file (cons file culprits) (cdr culprits))))])
      (catching failed (λ () (stage add!)))))
  (send! (reverse report))
  result)

(define (missing-file? raised)
  (if (exn:missing-module? raised)
      (let ([path ((exn:missing-module-accessor raised) raised)]) (or (string? path) (in-work? path)))
      (or (exn:fail:filesystem? raised)
          (and (exn:fail:syntax? raised) (regexp-match? #rx"can't open include" (exn-message raised))))))

(define (compile-stage level language files modules provided forgiving?)
  (define before (memory-held))
  (define program
    (reporting "syntax"
               (λ (add!)
                 (define note (and forgiving? (λ (text) (add! "note" text))))
                 (define program (declare-program level language files modules provided note))
                 (instantiate-libraries program)
                 (freeze-heap!)
                 (add! "grew" (number->string (max 0 (- (memory-held) before))))
                 program)))
  (unless program (leave 0))
  (use-language! (unit-language (car (program-units program))))
  (define request (await-fork))
  (case (car request)
    [(program) (apply run-program program (cdr request))]
    [(load) (apply load-stage program (cdr request))]
    [else (run-case program #f (cdr request))])
  (leave 0))

(define (run-program program seed arguments)
  (random-seed seed)
  (current-command-line-arguments (list->vector arguments))
  (catching (λ (raised)
              (eprintf "~a\n" (describe raised))
              (send-failure raised)
              (leave 1))
            (λ () (run-main program))))

;; Runs the program's top level by way of `around`, and returns its scope, or #f.
(define (load-program program seed around)
  (random-seed seed)
  (reporting "raised"
             (λ (add!)
               (define note (and (program-forgiving? program) (λ (text) (add! "note" text))))
               (unless (around (λ () (instantiate program note) #t)) (add! "unshared" ""))
               (make-scope program))))

(define (load-stage program seed session?)
  (define scope (load-program program seed (if session? quietly watching)))
  (cond [(not scope) (void)]
        [session? (let loop () (run-case program scope (cdr (await-ask))) (loop))]
        [else
         (catching void (λ () (warm-up scope)))
         (run-case program scope (cdr (await-fork)))]))

;; A case's reply is its token, the report of its own load, and then what the test sends.
(define (run-case program loaded request)
  (define-values (token seed input kind) (apply values (for/list ([field request] [_ 4]) field)))
  (define details (list-tail request 4))
  (send! token)
  (define scope (if loaded (begin (send! '()) loaded) (load-program program seed quietly)))
  (define (refresh)
    (parameterize ([current-namespace (fresh-namespace program)])
      (random-seed seed)
      (quietly (λ () (instantiate program (and (program-forgiving? program) void))))
      (make-scope program)))
  (when scope
    (random-seed seed)
    (when input (current-input-port (open-input-string input)))
    (case kind
      [(call) (apply run-call scope details)]
      [(probe) (apply probe-script scope details)]
      [else (apply run-script scope (and (car details) refresh) (cdr details))])))
