//! Tests of external.
