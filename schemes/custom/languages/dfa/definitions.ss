#lang racket/base
;; Marks a finite automaton by comparing it with a model one, on every word at once.
;;
;;   (automaton FILE)   the student's file
;;   (words WORD...)    compare on these words only, for a share of the marks each
;;   (max-states N)     a correct automaton with more states earns half
;;   model.dfa          a file of the hierarchy that holds the model

(require hierarchy-runner/common racket/list racket/match racket/path "automaton.rkt")

(provide initialize parse-option interpret-file run-test)

(define (initialize table)
  (hash-set*! table 'dfa:words #f 'dfa:max-states +inf.0))

(define (parse-option table key . values)
  (define (keep name value) (hash-set! table name value) handled-marker)
  (match (cons key values)
    [(list 'automaton (? path-string? file)) (keep 'dfa:file file)]
    [(list 'words (? string? words) ..1) (keep 'dfa:words words)]
    [(list 'max-states (? exact-positive-integer? count)) (keep 'dfa:max-states count)]
    [(cons (or 'automaton 'words 'max-states) _) bad-value-marker]
    [_ unhandled-marker]))

(define (interpret-file table file)
  (cond [(equal? (file-name-from-path file) (string->path "model.dfa"))
         (hash-set! table 'dfa:model (call-with-input-file file read-automaton))
         handled-marker]
        [else unhandled-marker]))

;; What is wrong with the student's file earns 0. Any other exception is left to count as the suite's fault.
(define (run-test table)
  (parameterize ([current-verbosity-threshold (hash-ref table current-verbosity)])
    (define file (hash-ref table 'dfa:file))
    (cond [(file-exists? file)
           (with-handlers ([exn:fail:automaton? (λ (error) (values 0 (format "~a: ~a" file (exn-message error))))])
             (judge table (call-with-input-file file read-automaton)))]
          [else (values 0 (format "~a was not handed in" file))])))

(define (judge table theirs)
  (define model (hash-ref table 'dfa:model))
  (define words (hash-ref table 'dfa:words))
  (define-values (states allowed) (values (state-count theirs) (hash-ref table 'dfa:max-states)))
  (define wrong
    (if words
        (filter-not (λ (word) (eq? (accepts? model word) (accepts? theirs word))) words)
        (filter values (list (shortest-difference model theirs)))))
  (cond-print 3 "the automaton has ~a states\n" states)
  (cond [(pair? wrong)
         (values (if words (* 100 (- 1 (/ (length wrong) (length words)))) 0)
                 (format "~s should be ~a" (first wrong) (if (accepts? model (first wrong)) "accepted" "rejected")))]
        [(> states allowed) (values 50 (format "correct, but it has ~a states where ~a will do" states allowed))]
        [else (values 100 "")]))
