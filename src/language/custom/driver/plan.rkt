#lang racket/base
;; Answers for a custom language while the suite is read. Each request and each reply is a line
;; with its length, and then wire values.

(require hierarchy-runner/common
         hierarchy-runner/private/output
         syntax/modread
         "table.rkt"
         "wire.rkt")

(provide main)

(define requests (current-input-port))
(define replies (current-output-port))

;; Replies with the list that `thunk` gives.
(define (answer thunk)
  (define reply (encode (with-handlers ([(λ (_) #t) (λ (raised) (list "raised" (describe raised)))]) (thunk))))
  (fprintf replies "~a\n" (bytes-length reply))
  (write-bytes reply replies)
  (flush-output replies))

(define (main file)
  (define path (string->path file))
  (current-input-port (open-input-bytes #""))
  (current-output-port (current-error-port))
  (define-values (directory _name _dir?) (split-path path))
  (define-values (code module table) (values #f #f #f))
  (define instances 0)

  ;; A sibling may have changed a box in the table, or a variable of the module, and a copy of the
  ;; table would share those. So each branch of the walk starts again from a new instance.
  (define (start-afresh!)
    (set! instances (add1 instances))
    (set! module (build-path directory (format "definitions.~a.rkt" instances)))
    (parameterize ([current-module-declare-name (make-resolved-module-path module)]
                   [current-module-declare-source path]
                   [current-load-relative-directory directory])
      (eval code))
    (dynamic-require module #f)
    (set! table (make-hash (list (cons submission-directory (string->path "/no/submission/yet"))))))

  (define (load)
    (define form
      (call-with-input-file path
        (λ (in) (port-count-lines! in) (with-module-reading-parameterization (λ () (read-syntax path in))))))
    (set! code (parameterize ([current-load-relative-directory directory])
                 (compile (check-module-form form 'definitions path))))
    (start-afresh!)
    (define missing (filter (λ (name) (not (procedure? (dynamic-require module name void)))) entry-points))
    (define-values (files _) (requirements module))
    (list "loaded" (map symbol->string missing) (map path->string files)))

  (define (call afresh? earlier step)
    (parameterize ([current-diagnostics void] [current-output-port nowhere] [current-error-port nowhere])
      (when afresh? (start-afresh!))
      ;; An exception here was reported when the call was first made.
      (for ([step earlier]) (with-handlers ([(λ (_) #t) void]) (take-step module table string->path step))))
    (define result (take-step module table string->path step))
    (list "answered"
          (if (symbol? result) (symbol->string result) (format "~e" result))
          (for/list ([key setting-keys])
            (define value (hash-ref table key #f))
            (and (or (string? value) (rational? value)) value))))

  (answer load)
  (for ([size (in-lines requests)])
    (define request (decode (open-input-bytes (read-bytes (string->number size) requests))))
    (answer (λ () (apply call request)))))

(define nowhere (open-output-file "/dev/null" #:exists 'append))
