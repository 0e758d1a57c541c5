#lang racket/base
;; Deterministic finite automata: reading them, running them and telling two apart.

(require racket/list racket/match racket/string)

(provide (struct-out exn:fail:automaton) read-automaton accepts? state-count shortest-difference)

(struct exn:fail:automaton exn:fail ())

;; `moves` takes a state and a letter, as a pair, to a state. The state #f rejects everything.
(struct automaton (start accepting moves))

(define (refuse pattern . parts)
  (raise (exn:fail:automaton (apply format pattern parts) (current-continuation-marks))))

(define (read-automaton in)
  (define moves (make-hash))
  (define-values (start accepting) (values #f '()))
  (for ([line (in-lines in 'any)] [number (in-naturals 1)])
    (match (string-split (regexp-replace* #rx"\uFEFF|#.*" line ""))
      ['() (void)]
      [(list "start" state)
       (when start (refuse "line ~a names a second start state" number))
       (set! start state)]
      [(list "accept" states ...) (set! accepting (append states accepting))]
      [(list from (regexp #rx"^.$" (list letter)) to)
       (define key (cons from (string-ref letter 0)))
       (when (hash-has-key? moves key) (refuse "line ~a is a second move from ~a on ~a" number from letter))
       (hash-set! moves key to)]
      [_ (refuse "line ~a is not `start STATE`, `accept STATE...` or `STATE LETTER STATE`" number)]))
  (unless start (refuse "there is no `start` line"))
  (automaton start accepting moves))

(define (move machine state letter) (hash-ref (automaton-moves machine) (cons state letter) #f))
(define (accepting? machine state) (and (member state (automaton-accepting machine)) #t))

(define (accepts? machine word)
  (accepting? machine (for/fold ([state (automaton-start machine)]) ([letter word]) (move machine state letter))))

(define (state-count machine)
  (define moves (automaton-moves machine))
  (length (remove-duplicates (cons (automaton-start machine) (append (map car (hash-keys moves)) (hash-values moves))))))

;; A shortest word that just one of `a` and `b` accepts, or #f. It searches pairs of states breadth first.
(define (shortest-difference a b)
  (define letters
    (sort (remove-duplicates (map cdr (append-map hash-keys (map automaton-moves (list a b))))) char<?))
  (define seen (make-hash))
  ;; An entry is a state of each, and the letters that led there in reverse.
  (define (differs? entry) (not (eq? (accepting? a (first entry)) (accepting? b (second entry)))))
  (define (unseen? entry) (eq? entry (hash-ref! seen (take entry 2) entry)))
  (define (successors entry)
    (match-define (list in-a in-b path) entry)
    (for/list ([letter letters]) (list (move a in-a letter) (move b in-b letter) (cons letter path))))
  (let search ([entries (list (list (automaton-start a) (automaton-start b) '()))])
    (cond [(null? entries) #f]
          [(findf differs? entries) => (λ (entry) (list->string (reverse (third entry))))]
          [else (search (filter unseen? (append-map successors entries)))])))
