//! An autograder: read a suite, run each test against a submission in a sandbox, and report.
//!
//! Each module imports only from those listed before it:
//! [`files`], [`mark`], [`sexp`], [`value`], [`record`], [`options`], [`sandbox`],
//! [`submission`], [`judge`], [`language`], [`library`], [`suite`], [`runner`], [`report`], [`class`],
//! [`authoring`], [`cli`].

pub mod authoring;
pub mod class;
pub mod cli;
pub mod files;
pub mod judge;
pub mod language;
pub mod library;
pub mod mark;
pub mod options;
pub mod record;
pub mod report;
pub mod runner;
pub mod sandbox;
pub mod sexp;
pub mod submission;
pub mod suite;
pub mod value;
