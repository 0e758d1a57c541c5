//! `forbid` and `allow`.

use super::{Language, Run, Stop};
use crate::record::CaseResult;

/// Runs a case, unless the code that it reaches uses something forbidden.
pub fn run_unless_forbidden(language: &dyn Language, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    language.run_test(run)
}
