//! Tests of javascript.
