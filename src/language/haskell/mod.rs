//! The `haskell` language.

pub(super) fn register(_registry: &mut super::Registry) {}
