#lang racket/base
;; The server from which each of a custom language's tests is forked. A fork builds its own table,
;; by making again the calls that led to its leaf, and then calls `run-test`.

(require hierarchy-runner/common
         hierarchy-runner/private/output
         "server.rkt"
         "table.rkt")

(provide main)

;; Staff's files are under `root`, each at its own absolute path.
(define (main root definitions . needs)
  (define (locate path) (string->path (string-append root path)))
  (define module (locate definitions))
  (module-declared? module #t)
  (define-values (_ libraries) (requirements module))
  (for ([library (append libraries (map string->symbol needs))]) (dynamic-require library #f))
  (freeze-heap!)

  (define-values (token seed steps settings) (apply values (await-fork)))
  (define work (current-directory))
  (define table (make-hash (list (cons submission-directory work))))
  (define doing "loading it")
  (define (failed raised) (list "broken" (format "~a raised an exception: ~a" doing (describe raised))))
  (define reply
    (with-handlers ([(λ (_) #t) failed])
      (random-seed seed)
      (current-diagnostics void)
      (quietly (λ ()
                 (dynamic-require module #f)
                 (for ([step steps])
                   (set! doing (format "~a, which is called again in the sandbox," (car step)))
                   (take-step module table locate step))))
      (set! doing "run-test")
      (current-diagnostics tell!)
      (current-directory work)
      (with-settings table settings (λ () (call-with-values (λ () ((dynamic-require module 'run-test) table)) verdict)))))
  (apply send! token (for/list ([text reply]) (regexp-replace* (regexp-quote root) text "")))
  (leave 0))

(define (verdict . results)
  (define (broken what) (list "broken" (format "run-test returned ~a" what)))
  (cond [(not (= (length results) 2))
         (broken (format "~a value(s); it must return a percentage or 'defer, and a string" (length results)))]
        [(not (string? (cadr results))) (broken (format "~e as its status, which is not a string" (cadr results)))]
        [(eq? (car results) 'defer) (list "defer" (cadr results))]
        [(and (real? (car results)) (<= 0 (car results) 100))
         (define mark (abs (car results)))
         (list (number->string (if (> (denominator mark) (expt 10 100)) (exact->inexact mark) mark)) (cadr results))]
        [else (broken (format "~e; it must return a percentage from 0 to 100, or 'defer" (car results)))]))
