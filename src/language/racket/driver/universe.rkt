#lang racket/base
;; Stands in for 2htdp/universe, which cannot be loaded without a display. A world program ends at
;; once in its initial state, so that the functions beside it can be tested.

(provide big-bang universe launch-many-worlds animate run-simulation run-movie stop-with
         key-event? key=? mouse-event? mouse=? pad-event? pad=? sexp? LOCALHOST
         make-package package? make-bundle bundle? make-mail mail?
         iworld? iworld=? iworld-name iworld1 iworld2 iworld3)

;; The clauses are never expanded, so their keywords need no definitions.
(define-syntax-rule (big-bang state clause ...) state)
(define-syntax-rule (universe state clause ...) state)
(define-syntax-rule (launch-many-worlds world ...) (void))
(define-syntax-rule (animate draw) 0)
(define-syntax-rule (run-simulation draw) 0)
(define (run-movie rate images) '())

(define-struct package (world message) #:transparent)
(define-struct bundle (state mails low-to-remove) #:transparent)
(define-struct mail (to content) #:transparent)
(struct stop-the-world (world) #:transparent)
(define (stop-with world) (stop-the-world world))

(struct iworld (name))
(define-values (iworld1 iworld2 iworld3) (values (iworld "iworld1") (iworld "iworld2") (iworld "iworld3")))
(define (iworld=? a b) (eq? a b))
(define LOCALHOST "127.0.0.1")

(define (sexp? value)
  (if (list? value)
      (andmap sexp? value)
      (or (string? value) (symbol? value) (number? value) (boolean? value) (char? value) (bytes? value)
          (and (prefab-struct-key value) #t))))

(define (event? pattern value) (and (string? value) (regexp-match? pattern value)))
(define (mouse-event? value) (event? #rx"^(button-(down|up)|drag|move|enter|leave)$" value))
(define (pad-event? value) (event? #rx"^([wasd ]|up|down|left|right|r?shift)$" value))
(define (key-event? value)
  (event? (pregexp (string-append "^(.|left|right|up|down|start|cancel|clear|r?shift|r?control|menu|pause|capital"
                                  "|prior|next|end|home|escape|select|print|execute|snapshot|insert|help"
                                  "|numpad(\\d|-enter)|multiply|add|separator|subtract|decimal|divide"
                                  "|f(1?\\d|2[0-4])|numlock|scroll|wheel-(up|down|left|right))$"))
          value))

(define ((comparing name valid? kind) a b)
  (for ([value (list a b)] #:unless (valid? value)) (error name "expects a ~a, given ~e" kind value))
  (string=? a b))
(define key=? (comparing 'key=? key-event? "KeyEvent"))
(define mouse=? (comparing 'mouse=? mouse-event? "MouseEvent"))
(define pad=? (comparing 'pad=? pad-event? "PadEvent"))
