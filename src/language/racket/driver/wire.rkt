#lang racket/base
;; Values in the wire format that every driver shares.

(require (only-in racket/set for/set))

(provide encode decode (struct-out opaque) (struct-out unordered))

;; The printed form of something that is not plain data.
(struct opaque (text))
;; A set's items, or a map's keys and values in turn.
(struct unordered (tag count items))

;; The bytes of each item in turn. `(void)` is null.
(define (encode items)
  (define out (open-output-bytes))
  (define (head tag text) (write-char tag out) (write-string text out) (write-char #\; out))
  (define (counted tag count) (head tag (number->string count)))
  (define (text tag string) (counted tag (string-utf-8-length string)) (write-string string out))
  (define (put value)
    (cond [(exact-integer? value) (counted #\i value)]
          [(flonum? value)
           (define bits (integer-bytes->integer (real->floating-point-bytes value 8) #f))
           (head #\d (substring (number->string (+ (expt 2 64) bits) 16) 1))]
          [(number? value) (counted #\q value)]
          [(string? value) (text #\s value)]
          [(symbol? value) (text #\y (symbol->string value))]
          [(boolean? value) (head (if value #\t #\f) "")]
          [(char? value) (counted #\c (char->integer value))]
          [(void? value) (head #\n "")]
          [(opaque? value) (text #\o (opaque-text value))]
          [(unordered? value)
           (counted (unordered-tag value) (unordered-count value))
           (for-each put (unordered-items value))]
          [else (counted #\l (length value)) (for-each put value)]))
  (for-each put items)
  (get-output-bytes out))

;; Every value up to the end of `in`.
(define (decode in)
  (define whole (open-output-bytes))
  (for ([chunk (in-port (λ (in) (read-bytes 65536 in)) in)]) (write-bytes chunk whole))
  (define data (get-output-bytes whole))
  (define at 0)
  (define (next)
    (define start at)
    (define end (let find ([index at]) (if (= (bytes-ref data index) 59) index (find (add1 index)))))
    (set! at (add1 end))
    (define (number [radix 10]) (string->number (bytes->string/latin-1 data #f (add1 start) end) radix))
    (define (text)
      (set! at (+ at (number)))
      (bytes->string/utf-8 data #f (add1 end) at))
    (case (integer->char (bytes-ref data start))
      [(#\i #\q) (number)]
      [(#\d) (floating-point-bytes->real (integer->integer-bytes (number 16) 8 #f))]
      [(#\s) (text)]
      [(#\y) (string->symbol (text))]
      [(#\c) (integer->char (number))]
      [(#\t) #t]
      [(#\f) #f]
      [(#\n) (void)]
      [(#\m) (for/hash ([_ (in-range (number))]) (values (next) (next)))]
      [(#\e) (for/set ([_ (in-range (number))]) (next))]
      [else (for/list ([_ (in-range (number))]) (next))]))
  (let loop () (if (< at (bytes-length data)) (let ([value (next)]) (cons value (loop))) '())))
