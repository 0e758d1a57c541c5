//! Values and types that every language shares.
