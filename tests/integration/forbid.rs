//! Tests of forbid.
