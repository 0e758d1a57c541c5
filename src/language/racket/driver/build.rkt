#lang racket/base
;; Compiles the files that are named, each after those that it requires, into compiled/ folders.
;; `raco make` would take longer, checking every library that they use.

(for ([file (current-command-line-arguments)])
  (define path (path->complete-path file))
  (define-values (directory name _) (split-path path))
  (define code
    (parameterize ([current-namespace (make-base-namespace)]
                   [current-load-relative-directory directory]
                   [current-write-relative-directory directory]
                   [read-accept-reader #t])
      (compile (call-with-input-file path (λ (in) (read-syntax name in))))))
  (define compiled (build-path directory "compiled"))
  (unless (directory-exists? compiled) (make-directory compiled))
  (call-with-output-file (build-path compiled (path-add-extension name #".zo")) (λ (out) (write code out)))
  ;; With the source beside it, Racket would go by time stamps, which a copy does not keep.
  (delete-file path))
