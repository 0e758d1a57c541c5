//! pytest and unittest files.

use crate::language::{Case, Run, Stop};
use crate::options::State;
use crate::record::CaseResult;
use crate::sexp::Problem;

pub fn cases(_state: &State, _base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
    todo!()
}

pub fn run(_run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    todo!()
}
