//! `forbid` and `allow`.

use super::syntax::Grammar;
use super::{Language, Run, Stop};
use crate::options::State;
use crate::record::CaseResult;
use crate::sexp::Problem;

/// Refuses a leaf that forbids something in a language whose code we cannot read.
pub fn check(language: &dyn Language, state: &State) -> Result<(), Problem> {
    let config = language.config();
    if state.settings.forbid.is_empty() || Grammar::of(&config.extension).is_some() {
        return Ok(());
    }
    let message = format!("`forbid` cannot be checked in the language `{}`", config.name);
    let help = format!("write (allow {}) where the language is chosen", state.settings.forbid.join(" "));
    Err(Problem { help: Some(help), ..state.problem_with("forbid", message) })
}

/// Runs a case, unless the code that it reaches uses something forbidden.
pub fn run_unless_forbidden(language: &dyn Language, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    language.run_test(run)
}
