#lang racket/base
;; The sandbox's fork-server protocol, and the descriptors of a job.

(require ffi/unsafe
         ffi/unsafe/port
         ffi/unsafe/vm
         "wire.rkt")

(provide freeze-heap! memory-held read-request await-fork await-ask send! tell! quietly flush-ports leave)

(define-syntax-rule (define-c name c-name (argument ...) result)
  (define name (get-ffi-obj c-name #f (_cprocedure (list argument ...) result #:save-errno 'posix))))

(define-c c-fork "fork" () _int)
(define-c c-wait4 "wait4" (_int _pointer _int _pointer) _int)
(define-c c-recvmsg "recvmsg" (_int _pointer _int) _ssize)
(define-c c-write "write" (_int _pointer _size) _ssize)
(define-c c-dup "dup" (_int) _int)
(define-c c-dup2 "dup2" (_int _int) _int)
(define-c c-close "close" (_int) _int)
(define-c c-setpgid "setpgid" (_int _int) _int)
(define-c c-exit "_exit" (_int) _void)

(define-values (result-fd message-fd request-fd socket-fd) (values 3 4 5 6))
(define EINTR 4)
(define word (ctype-sizeof _intptr))
(define stdout (current-output-port))
(define stderr (current-error-port))
(define null-port (open-output-file "/dev/null" #:exists 'append))
(define null-fd (unsafe-port->file-descriptor null-port))

(define (retrying call)
  (define result (call))
  (if (and (negative? result) (= (saved-errno) EINTR)) (retrying call) result))

(define (write-all fd bytes)
  (let loop ([start 0])
    (when (< start (bytes-length bytes))
      (define written (retrying (λ () (c-write fd (ptr-add bytes start) (- (bytes-length bytes) start)))))
      (when (negative? written) (c-exit 1))
      (loop (+ start written)))))

;; Writes values to the result channel.
(define (send! . items) (write-all result-fd (encode items)))

;; Writes text to the message channel.
(define (tell! text) (write-all message-fd (string->bytes/utf-8 text)))

(define (flush-ports)
  (for ([port (list stdout stderr)] #:unless (port-closed? port))
    (with-handlers ([exn:fail? void]) (flush-output port)))
  ;; Files that the code left open are written too, as they are when Racket exits.
  (with-handlers ([exn:fail? void]) (plumber-flush-all (current-plumber))))

(define (leave code)
  (flush-ports)
  (c-exit code))

;; Discards what `thunk` prints. The ports stay the same, since the code may keep hold of them.
(define (quietly thunk)
  (flush-ports)
  (define saved (list (c-dup 1) (c-dup 2)))
  (for ([fd '(1 2)]) (c-dup2 null-fd fd))
  (begin0 (thunk)
          (flush-ports)
          (for ([fd '(1 2)] [copy saved]) (c-dup2 copy fd) (c-close copy))))

;; Moves all that is loaded out of the collector's sight. Otherwise a full collection in a fork
;; would copy the whole language, at the cost of that case's time and memory.
(define (freeze-heap!)
  (when (eq? (system-type 'vm) 'chez-scheme)
    (vm-eval '(collect (collect-maximum-generation) 'static))))

;; Bytes that the runtime has from the system, whether in use or not.
(define (memory-held)
  (if (eq? (system-type 'vm) 'chez-scheme) ((vm-primitive 'current-memory-bytes)) (current-memory-use)))

;; The job's request. Its descriptor is then given to /dev/null: the code under test must not read
;; it again, and a closed one would be reused for a descriptor that arrives later.
(define (read-request)
  (define in (unsafe-file-descriptor->port (c-dup request-fd) 'request '(read)))
  (c-dup2 null-fd request-fd)
  (begin0 (decode in) (close-input-port in)))

(define (say-ready)
  (flush-ports)
  (write-all socket-fd #"ready\n"))

;; A msghdr, its one iovec, and room for a cmsghdr with seven descriptors; or a status and a rusage.
(define scratch (malloc 512 'raw))

;; Waits for a byte on the socket, and returns the descriptors that it carries.
(define (receive-descriptors)
  (define iovec (ptr-add scratch 64))
  (define control (ptr-add scratch 128))
  (memset scratch 0 512)
  (ptr-set! iovec _pointer 0 (ptr-add scratch 96))
  (ptr-set! iovec _intptr 1 1)
  (ptr-set! scratch _pointer 2 iovec)
  (ptr-set! scratch _intptr 3 1)
  (ptr-set! scratch _pointer 4 control)
  (ptr-set! scratch _intptr 5 64)
  (unless (positive? (retrying (λ () (c-recvmsg socket-fd scratch 0)))) (c-exit 0))
  (for/list ([offset (in-range (+ word 8) (ptr-ref control _intptr 0) 4)])
    (ptr-ref control _int 'abs offset)))

(define (report-child pid)
  (define usage (ptr-add scratch 64))
  (define (field index) (ptr-ref usage _long index))
  (when (negative? (retrying (λ () (c-wait4 pid scratch 0 usage)))) (c-exit 1))
  (define microseconds (+ (* 1000000 (+ (field 0) (field 2))) (field 1) (field 3)))
  (write-all socket-fd (string->bytes/utf-8 (format "~a ~a ~a\n" (ptr-ref scratch _int) microseconds (field 4)))))

;; Becomes a server. It returns only in a fork, with that job's request.
(define (await-fork)
  ;; Each fork starts with an empty nursery, so that a short case never collects.
  (collect-garbage 'minor)
  (say-ready)
  (parameterize-break #f
    (let loop ()
      (define descriptors (receive-descriptors))
      (define pid (c-fork))
      (cond [(negative? pid) (c-exit 1)]
            [(zero? pid)
             (c-close socket-fd)
             (for ([fd descriptors] [place (in-naturals)]) (c-dup2 fd place) (c-close fd))
             (c-setpgid 0 0)]
            [else (for-each c-close descriptors) (report-child pid) (loop)])))
  (read-request))

(define socket #f)

;; Says that the last job is done, and returns the next request that this process is to do itself.
(define (await-ask)
  (unless socket (set! socket (unsafe-file-descriptor->port socket-fd 'socket '(read))))
  (say-ready)
  (define size (read-line socket))
  (when (eof-object? size) (c-exit 0))
  (decode (open-input-bytes (read-bytes (string->number size) socket))))
