//! `forbid` and `allow`. The analysis has its own tests, on `fixtures/forbid`.

mod languages;
mod rules;
