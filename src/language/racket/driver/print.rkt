#lang racket/base
;; Values and errors as the student's language shows them.
;;
;; The teaching languages' own printer needs the drawing library, whose start-up would outweigh a
;; whole suite, and it cannot stop early on a huge value.

(require mzlib/pconvert-prop
         "guard.rkt"
         "source.rkt")

(provide use-language! show describe struct-parts)

(define teaching-language #f)

;; Makes `print`, and so error messages too, follow `language`.
(define (use-language! language)
  (when (teaching? language)
    (set! teaching-language language)
    (print-boolean-long-form #t)
    (global-port-print-handler (λ (value out [depth 0]) (print-teaching value out)))
    ;; DrRacket reports a broken signature and carries on.
    ((dynamic-require 'deinprogramm/signature/signature 'signature-violation-proc) (λ (a b c d) (void)))))

(define hidden (string->uninterned-symbol "hidden"))

;; A structure's name and then its fields, if all of them can be seen.
(define (struct-parts value)
  (define parts (and (struct? value) (vector->list (struct->vector value hidden))))
  (and parts
       (not (memq hidden parts))
       (cons (substring (symbol->string (car parts)) (string-length "struct:"))
             ;; A teaching language's structure ends with a field for its signature checks.
             (if (and (print-converter? value) (custom-write? value) (pair? (cdr parts)))
                 (reverse (cdr (reverse (cdr parts))))
                 (cdr parts)))))

(define (exact->text number)
  (define scale (and (real? number) (integer-length (denominator number))))
  (cond [(and scale (not (integer? number)) (integer? (* number (expt 10 scale))))
         (regexp-replace #rx"0+$" (real->decimal-string number scale) "")]
        [else (number->string number)]))

(define (print-teaching value out)
  (let put ([value value])
    (define (form name items)
      (write-string "(" out)
      (write-string name out)
      (for ([item items]) (write-string " " out) (put item))
      (write-string ")" out))
    (cond [(number? value)
           (write-string (if (exact? value) (exact->text value) (format "#i~a" value)) out)]
          [(or (null? value) (symbol? value)) (write-string "'" out) (write value out)]
          [(and (list? value) (not (eq? teaching-language 'lang/htdp-beginner))) (form "list" value)]
          [(pair? value) (form "cons" (list (car value) (cdr value)))]
          [(vector? value) (form "vector" value)]
          [(box? value) (form "box" (list (unbox value)))]
          [(hash? value) (form (if (immutable? value) "make-immutable-hash" "make-hash") (list (hash->list value)))]
          [(void? value) (form "void" '())]
          [(procedure? value) (write (or (object-name value) '(lambda (a1) ...)) out)]
          [(struct-parts value) => (λ (parts) (form (string-append "make-" (car parts)) (cdr parts)))]
          [(regexp-match? #rx"^object:(.*image.*|bitmap%)$" (format "~a" (object-name value)))
           (write-string "#<image>" out)]
          [else (write value out)]))
  (void))

;; Enough of a long list or vector to fill `limit`. Racket would search all of it for cycles first.
(define (front value limit)
  (cond [(and (list? value) (> (length value) limit)) (for/list ([item value] [_ limit]) item)]
        [(and (vector? value) (> (vector-length value) limit)) (build-vector limit (λ (at) (vector-ref value at)))]
        [else value]))

;; `value` as it prints, cut at about `limit` bytes.
(define (show value limit)
  (define text (open-output-bytes))
  (let/ec stop
    (define (accept bytes start end _non-block? _breakable?)
      (write-bytes bytes text start end)
      (when (> (file-position text) limit) (write-string "..." text) (stop))
      (- end start))
    (with-handlers ([void (λ (_) (write-string "#<unprintable>" text))])
      (print (front value limit) (make-output-port 'show always-evt accept void))))
  (get-output-string text))

;; The message for what was raised, with the student's line after its first.
(define (describe raised)
  (define message
    (cond [(not (exn? raised)) (string-append "uncaught exception: " (show raised 1000))]
          [teaching-language
           (define said ((dynamic-require 'lang/private/rewrite-error-message 'get-rewriten-error-message) raised))
           ;; A form that holds a procedure is a call that we made, which the student never wrote.
           (regexp-replace #rx"\n  in: [^\n]*#<procedure[^\n]*" said "")]
          [else (exn-message raised)]))
  (define place (and (not (exn:srclocs? raised)) (current-place)))
  (regexp-replace* (regexp-quote (path->string (current-directory-for-user)))
                   (if place (regexp-replace #rx"\n|$" message (λ (end) (format " (~a)~a" place end))) message)
                   ""))
