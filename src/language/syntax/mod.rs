//! Syntax trees of the built-in languages.
