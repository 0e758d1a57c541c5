#lang racket/base
;; Reads a source file as DrRacket saves it: with a header or a #lang line, as text or as WXME.

(provide (struct-out source) read-source read-expression display-text teaching? head-of symbols-of defined-names)

;; `language` is a module path, and `forms` is the module's body.
(struct source (language forms))

(define teaching-languages
  #hash(("bsl" . lang/htdp-beginner)
        ("bsl+" . lang/htdp-beginner-abbr)
        ("isl" . lang/htdp-intermediate)
        ("isl+" . lang/htdp-intermediate-lambda)
        ("asl" . lang/htdp-advanced)))

(define (teaching? language) (and (memq language (hash-values teaching-languages)) #t))

(define header-line #"(?:\357\273\277)?(?:#reader[(]lib \"htdp-[a-z-]+-reader[^\n]*|#lang [^\\s]+)")

;; Pasting one file into another leaves a second header or #lang line. The last one before the code
;; counts, and the others become spaces.
(define (one-header text)
  (define in (open-input-bytes text))
  (define kept-end
    (let next ([end #f])
      (skip-comments in)
      (if (regexp-try-match (byte-pregexp (bytes-append #"^" header-line)) in) (next (file-position in)) end)))
  (define result (bytes-copy text))
  (for ([span (regexp-match-positions* (byte-pregexp (bytes-append #"(?m:^" header-line #")")) text)]
        #:when (and kept-end (not (= (cdr span) kept-end))))
    (bytes-copy! result (car span) (make-bytes (- (cdr span) (car span)) 32)))
  result)

(define (open-source path)
  (define content (call-with-input-file path (λ (in) (car (regexp-match #rx#".*" in)))))
  (define in
    (cond [(regexp-match? #rx#"^(#reader[(]lib\"read[.]ss\"\"wxme\"[)])?WXME01[0-9][0-9] ##" content)
           (parameterize ([(dynamic-require 'wxme 'unknown-extensions-skip-enabled) #t])
             ((dynamic-require 'wxme 'wxme-port->port) (open-input-bytes content)))]
          ;; DrRacket also drops the CRs, which would otherwise be part of a string that spans lines.
          [else (open-input-bytes (one-header (regexp-replace* #rx#"\r\n?" content #"\n")))]))
  (port-count-lines! in)
  in)

;; Prints a file as plain text with the same lines: without comment boxes, and with a string for a picture.
(define (display-text path)
  (for ([item (in-port read-char-or-special (open-source path))])
    (cond [(char? item) (write-char item)]
          [(special-comment? item) (write-char #\space)]
          [else (printf " ~s " (if (number? item) item "picture"))])))

(define (with-reader language thunk)
  (define full? (not (teaching? language)))
  (call-with-default-reading-parameterization
   (λ ()
     (parameterize ([read-accept-reader #t]
                    [read-accept-lang #t]
                    [read-decimal-as-inexact full?]
                    [read-accept-dot full?])
       (thunk)))))

(define (read-all name in language [case-sensitive? #t])
  (define (next in) (parameterize ([read-case-sensitive case-sensitive?]) (read-syntax name in)))
  (with-reader language (λ () (for/list ([form (in-port next in)]) form))))

;; One expression of a test.
(define (read-expression text language)
  (car (read-all "test" (open-input-string text) language)))

;; Passes over white space, a BOM and comments.
(define (skip-comments in)
  (regexp-try-match #px#"^(\\s|\357\273\277|;[^\n]*|#![ /][^\n]*)*" in)
  (when (regexp-try-match #rx#"^#[|]" in)
    (let inside ([depth 1])
      (define mark (and (positive? depth) (regexp-match #rx#"#[|]|[|]#" in)))
      (when mark (inside (+ depth (if (equal? (car mark) #"#|") 1 -1)))))
    (skip-comments in)))

;; The `require` forms for the teachpacks in DrRacket's header.
(define (teachpack-requires table)
  (for*/list ([entry (or (syntax->list table) '())]
              #:when (eq? (head-of entry) 'teachpacks)
              [teachpack (syntax->list (cadr (syntax->list entry)))])
    (define spec (syntax->datum teachpack))
    ;; One that the course had students install is found among the provided files.
    (define beside? (and (list? spec) (member "installed-teachpacks" spec) (file-exists? (cadr spec))))
    (datum->syntax #f (list 'require (datum->syntax #f (if beside? (cadr spec) spec) teachpack)) teachpack)))

;; The file at `path`, in the language `forced`, or else its own, or else `default`.
(define (read-source path forced default)
  (define in (open-source path))
  (define (body language) (source language (read-all path in language)))
  (define (try pattern) (regexp-try-match pattern in))
  (skip-comments in)
  (cond [(try #px#"^#reader\\s*[(]lib\\s*\"(htdp-[a-z-]+)-reader[.](ss|rkt)\"\\s*\"lang\"\\s*[)]")
         => (λ (header)
              (define language (or forced (string->symbol (format "lang/~a" (cadr header)))))
              (define table (read-syntax path in))
              (define ignores-case?
                (and (not forced) (syntax->list table) (member '(read-case-sensitive #f) (syntax->datum table))))
              (source language (append (teachpack-requires table) (read-all path in language (not ignores-case?)))))]
        [(try #px#"^#lang htdp/(bsl[+]?|isl[+]?|asl)(?=\\s|$)")
         => (λ (line) (body (or forced (hash-ref teaching-languages (bytes->string/utf-8 (cadr line))))))]
        [(and forced (try #px#"^#(lang +|!)[^\\s;]+")) (body forced)]
        [else (unwrap (body (or forced default)) forced)]))

;; What a #lang line reads as, or a file written as one `module` form, names its own language.
(define (unwrap whole forced)
  (define forms (source-forms whole))
  (define parts (and (= (length forms) 1) (eq? (head-of (car forms)) 'module) (syntax->list (car forms))))
  (cond [(and parts (>= (length parts) 3))
         (define body (cdddr parts))
         (source (or forced (syntax->datum (caddr parts)))
                 (if (and (= (length body) 1) (eq? (head-of (car body)) '#%module-begin))
                     (cdr (syntax->list (car body)))
                     body))]
        [else whole]))

;; The symbol that a form starts with, if any.
(define (head-of form)
  (define pair (and (syntax? form) (syntax-e form)))
  (and (pair? pair) (identifier? (car pair)) (syntax-e (car pair))))

(define (symbols-of form)
  (let walk ([datum (syntax->datum form)] [found '()])
    (cond [(pair? datum) (walk (cdr datum) (walk (car datum) found))]
          [(symbol? datum) (cons datum found)]
          [else found])))

;; The names that the forms appear to define. Only expanding them could tell for certain.
(define (defined-names forms)
  (define (name header) (if (pair? header) (name (car header)) header))
  (for/fold ([names '()]) ([form forms])
    (define datum (syntax->datum form))
    (cond [(not (and (head-of form) (list? datum) (>= (length datum) 3))) names]
          [(memq (car datum) '(struct define-struct))
           (define type (name (cadr datum)))
           (define fields (or (for/first ([part (cddr datum)] #:when (list? part)) part) '()))
           (append (for/list ([pattern '("~a" "make-~a" "~a?")]) (string->symbol (format pattern type)))
                   (for/list ([field fields]) (string->symbol (format "~a-~a" type (name field))))
                   names)]
          [(regexp-match? #rx"^define" (symbol->string (car datum))) (cons (name (cadr datum)) names)]
          [else names])))
