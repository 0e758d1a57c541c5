#lang racket/base
;; Loads a definitions file, and calls its functions on a table.

(require hierarchy-runner/common)

(provide entry-points requirements take-step with-settings setting-keys describe)

(define entry-points '(initialize parse-option interpret-file run-test))

;; The files that the declared module at `path` requires by relative paths, at any remove; and the
;; libraries that they all require.
(define (requirements path)
  (define-values (files libraries) (values '() '()))
  (let visit ([path path])
    (for* ([phase (module->imports path)] [import (cdr phase)])
      (define-values (spec _) (module-path-index-split import))
      (cond [(string? spec)
             (define file (simplify-path (build-path path 'up spec) #f))
             (unless (member file files)
               (set! files (cons file files))
               (when (module-declared? file #t) (visit file)))]
            [(and (eqv? (car phase) 0) (or (symbol? spec) (and (pair? spec) (eq? (car spec) 'lib))))
             (set! libraries (cons spec libraries))])))
  (values files libraries))

(define setting-keys (list current-verbosity current-value current-desc current-timeout current-memory))

;; Calls `thunk` once the table holds the base's `settings`.
(define (with-settings table settings thunk)
  (for ([key setting-keys] [value settings]) (hash-set! table key value))
  (parameterize ([current-verbosity-threshold (car settings)]) (thunk)))

;; Makes one call of the walk. `locate` gives the path of a directory or a file of the suite.
(define (take-step module table locate step)
  (define-values (name directory settings text) (apply values step))
  (define arguments
    (case name
      [(initialize) '()]
      [(parse-option) (call-with-default-reading-parameterization (λ () (read (open-input-string text))))]
      [else (list (locate text))]))
  (parameterize ([current-directory (locate directory)])
    (with-settings table settings
      (λ () (call-with-values (λ () (apply (dynamic-require module name) table arguments))
                              (case-lambda [(answer) answer] [answers answers]))))))

(define (describe raised)
  (if (exn? raised) (exn-message raised) (format "uncaught exception: ~e" raised)))
