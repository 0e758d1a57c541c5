#lang info

(define collection "hierarchy-runner")
(define deps '("base"))
(define pkg-desc "What a custom language of runtests may require")
(define license 'MIT)
