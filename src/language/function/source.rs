//! Which cases are in force in a directory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::json;
use super::supplied::TestCase;
use super::written::{self, Written, gather};
use crate::language::Handling;
use crate::options::{Assignment, Kind, State};
use crate::sexp::{Place, Problem, Source};

/// It has no cases if it could not be read, which was reported then.
pub struct CasesFile {
    path: PathBuf,
    pub cases: Vec<Written>,
}

/// A name that replaces the function of every case.
pub struct Renamed(pub String);

/// Handles `cases.ss`, `cases.rkt` and `cases.json`, and declines any other file.
pub fn interpret_file(state: &mut State, file: &Path) -> Handling {
    let read = match file.file_name().and_then(|name| name.to_str()) {
        Some("cases.ss" | "cases.rkt") => written::read,
        Some("cases.json") => json::read,
        _ => return Handling::NotHandled,
    };
    let (cases, mut problems) = match read(file) {
        Ok(cases) if cases.is_empty() => (cases, vec![Problem::at(file, "this file has no cases")]),
        Ok(cases) => (cases, Vec::new()),
        Err(problems) => (Vec::new(), problems),
    };
    if state
        .get::<CasesFile>()
        .is_some_and(|other| other.path != file && other.path.parent() == file.parent())
    {
        let both = Problem::at(file, "this directory has two files of cases");
        problems.push(both.help("keep one of cases.ss, cases.rkt and cases.json"));
    }
    problems.extend(state.set_kind(Kind::Function, Place::Path(file.into())).err());
    state.set(CasesFile { path: file.into(), cases });
    if problems.is_empty() { Handling::Handled } else { Handling::BadValue(problems) }
}

/// Makes `state` a function test of these cases.
pub fn supply(state: &mut State, cases: &[TestCase]) -> Result<(), Vec<Problem>> {
    gather(cases.iter().enumerate().map(|(index, case)| case.written(index))).map(|cases| set(state, cases))
}

/// Makes `state` a function test of the cases in the text of a `cases.json`.
pub fn supply_json(state: &mut State, text: &str) -> Result<(), Vec<Problem>> {
    json::parse(Source { path: "cases.json".into(), text: text.into() }).map(|cases| set(state, cases))
}

fn set(state: &mut State, cases: Vec<Written>) {
    state.kind = Kind::Function;
    state.set(CasesFile { path: PathBuf::new(), cases });
}

/// A copy of a leaf's state whose cases all call `name`.
pub fn renamed(state: &State, name: &str) -> State {
    let mut state = state.clone();
    // As an assignment of its own, it adds nothing to the catalogue that other students' builds use.
    state.assignment = Arc::new(Assignment::clone(&state.assignment));
    state.set(Renamed(name.into()));
    state
}
