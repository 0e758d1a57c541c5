//! For those who write a suite: starting one, explaining it, checking it and packaging it.

pub mod answers;
pub mod doctor;
mod expectation;
pub mod explain;
mod gradescope;
mod ledger;
pub mod manual;
pub mod package;
mod remark;
pub mod schemes;
mod students;
mod trial;
pub mod verify;

use std::io;

pub use remark::{Level, Remark};

use crate::sandbox::Fault;
use crate::sexp::Problem;

/// Why a command could not do its work.
#[derive(Debug)]
pub enum Error {
    /// The assignment is wrong.
    Suite(Vec<Problem>),
    /// The machine let us down.
    System(String),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Suite(vec![problem])
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error.to_string())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::System(fault.0)
    }
}
