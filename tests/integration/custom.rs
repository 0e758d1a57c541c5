//! Tests of custom.
