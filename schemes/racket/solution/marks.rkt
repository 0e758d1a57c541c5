;; DrRacket writes a header like this one, which records the
;; language level, at the top of each file that it saves.
#reader(lib "htdp-beginner-reader.ss" "lang")((modname marks) (read-case-sensitive #t) (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #t)))
;; letter: Num -> Sym
(check-expect (letter 80) 'A)
(define (letter mark)
  (cond [(>= mark 80) 'A]
        [(>= mark 70) 'B]
        [(>= mark 60) 'C]
        [(>= mark 50) 'D]
        [else 'F]))

(define-struct course (code mark))

;; curve: Course Num -> Course
(check-expect (curve (make-course "X" 99) 2) (make-course "X" 100))
(define (curve c bonus)
  (make-course (course-code c) (min 100 (+ (course-mark c) bonus))))

;; passed: (listof Course) -> (listof Str)
(define (passed courses)
  (cond [(empty? courses) empty]
        [(>= (course-mark (first courses)) 50)
         (cons (course-code (first courses)) (passed (rest courses)))]
        [else (passed (rest courses))]))

;; sum: (listof Num) -> Num
(define (sum marks)
  (cond [(empty? marks) 0]
        [else (+ (first marks) (sum (rest marks)))]))

;; squares-about: Num (listof Num) -> Num
(define (squares-about mean marks)
  (cond [(empty? marks) 0]
        [else (+ (sqr (- (first marks) mean)) (squares-about mean (rest marks)))]))

;; spread: (ne-listof Num) -> Num
(check-within (spread (list 1 3)) 1 0.001)
(define (spread marks)
  (sqrt (/ (squares-about (/ (sum marks) (length marks)) marks)
           (length marks))))
