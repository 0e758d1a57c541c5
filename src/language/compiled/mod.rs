//! What languages that build their programs share.
