;; DrRacket writes a header like this one, which records the
;; language level, at the top of each file that it saves.
#reader(lib "htdp-beginner-reader.ss" "lang")((modname marks) (read-case-sensitive #t) (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #t)))
(define (letter mark)
  (cond [(> mark 80) 'A]
        [(> mark 70) 'B]
        [(> mark 60) 'C]
        [(> mark 50) 'D]
        [else 'F]))

(check-expect (letter 80) 'A)

(define-struct course (code mark))

(define (curve c bonus)
  (make-course (course-code c) (+ (course-mark c) bonus)))

(define (passed courses)
  (cond [(empty? courses) empty]
        [(>= (course-mark (first courses)) 50)
         (cons (course-code (first courses)) (passed (rest courses)))]
        [else (passed (rest courses))]))

(define (sum marks)
  (cond [(empty? marks) 0]
        [else (+ (first marks) (sum (rest marks)))]))

(define (squares-about mean marks)
  (cond [(empty? marks) 0]
        [else (+ (sqr (- (first marks) mean)) (squares-about mean (rest marks)))]))

(define (spread marks)
  (sqrt (/ (squares-about (/ (sum marks) (length marks)) marks)
           (- (length marks) 1))))

(spread (list 82))
