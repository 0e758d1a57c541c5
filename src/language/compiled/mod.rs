//! What languages that build their programs share.

pub mod cache;
