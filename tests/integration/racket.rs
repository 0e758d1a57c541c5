//! Tests of racket.
