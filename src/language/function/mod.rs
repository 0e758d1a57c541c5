//! Function cases.

/// What a language that can call functions adds.
pub trait Functions {}
