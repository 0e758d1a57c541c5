//! Tests of unit.
