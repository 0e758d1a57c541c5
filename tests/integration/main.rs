//! Tests that drive the real binary with real toolchains.

mod authoring;
mod class;
mod compiled;
mod custom;
mod docs;
mod external;
mod faults;
mod forbid;
mod formats;
mod functions;
mod java;
mod javascript;
mod judging;
mod library;
mod prose;
mod python;
mod racket;
mod sandbox;
mod submissions;
mod suite;
mod support;
mod unit;
