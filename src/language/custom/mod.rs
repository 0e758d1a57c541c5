//! Languages that a course defines in a `definitions.ss`, which runs in real Racket.

mod planner;
mod run;
mod steps;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::racket::runtime::{RACKET, Source};
use super::{Case, Config, Handling, Language, Run, Stop};
use crate::options::{Assignment, Form, Kind, State};
use crate::record::CaseResult;
use crate::sexp::{Place, Problem};
use planner::Planner;
use steps::{Function, Step};

/// What both the planner and the tests' server need, each file after those that it requires.
const SHARED: [Source; 3] = [
    ("hierarchy-runner/private/output.rkt", include_str!("../../../hierarchy-runner/private/output.rkt")),
    ("hierarchy-runner/common.rkt", include_str!("../../../hierarchy-runner/common.rkt")),
    ("table.rkt", include_str!("driver/table.rkt")),
];

/// Loads the custom language `name`, if one of the assignment's language directories holds it.
pub fn find(name: &str, assignment: &Assignment) -> Option<Result<Arc<dyn Language>, Problem>> {
    let files = assignment.language_dirs.iter().filter_map(|dir| directory(dir, name)).find_map(|dir| {
        let spellings = ["definitions.ss", "definitions.rkt"].map(|file| dir.join(file));
        Some(spellings.into_iter().filter(|file| file.is_file()).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    })?;
    if files.len() > 1 {
        let problem = Problem::at(&files[1], "this language has both definitions.ss and definitions.rkt");
        return Some(Err(problem.help("keep one of them")));
    }
    let config = Config {
        name: name.to_lowercase(),
        display_name: name.into(),
        tool: Some(RACKET),
        run_command: "run-test".into(),
        definition: files[0].parent().map(Path::to_path_buf),
        ..Config::default()
    };
    let language = Custom { config, file: files[0].clone(), planner: Mutex::new(Planner::new(&files[0])) };
    Some(Ok(Arc::new(language)))
}

/// The directory `name` below `parent`, in any letter case.
fn directory(parent: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).components().try_fold(parent.to_path_buf(), |dir, part| {
        let Component::Normal(part) = part else { return None };
        if dir.join(part).is_dir() {
            return Some(dir.join(part));
        }
        let entries = dir.read_dir().ok()?.flatten();
        entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part)).map(|entry| entry.path()).min()
    })
}

struct Custom {
    config: Config,
    /// The definitions file, as the user would name it.
    file: PathBuf,
    planner: Mutex<Planner>,
}

impl Custom {
    fn planner(&self) -> std::sync::MutexGuard<'_, Planner> {
        self.planner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls one of the language's functions, and returns its answer. None means that the language
    /// is broken, which has been reported.
    fn call(&self, state: &mut State, function: Function, place: &Place) -> Result<Option<String>, Problem> {
        let step = Step::after(state, &self.file, function);
        state.set(step.clone());
        let Some((answer, settings)) = self.planner().call(state, &step, place)? else { return Ok(None) };
        steps::adopt_settings(state, &settings);
        Ok(Some(answer))
    }

    /// Offers an option or a file, which `what` names.
    fn offer(&self, state: &mut State, function: Function, place: Place, what: &str) -> Handling {
        let (name, file) = (function.name(), self.file.display());
        let (message, help) = match self.call(state, function, &place).as_ref().map(Option::as_deref) {
            Err(problem) => return Handling::BadValue(vec![problem.clone()]),
            Ok(Some("handled") | None) => return Handling::Handled,
            Ok(Some("not-handled")) => return Handling::NotHandled,
            Ok(Some("bad-value")) => {
                (format!("bad value for {what}"), format!("{name} in {file} refused it"))
            }
            Ok(Some(other)) => (
                format!("{name} in {file} returned {other} for {what}"),
                "it must return handled-marker, unhandled-marker or bad-value-marker".into(),
            ),
        };
        Handling::BadValue(vec![Problem { message, place, help: Some(help) }])
    }
}

impl Language for Custom {
    fn config(&self) -> &Config {
        &self.config
    }

    fn initialize(&self, state: &mut State) -> Result<(), Problem> {
        if state.kind_origin.is_none() {
            state.kind = Kind::Custom;
        }
        self.call(state, Function::Initialize, &Place::Path(self.file.clone())).map(drop)
    }

    fn parse_option(&self, state: &mut State, form: &Form) -> Handling {
        let text = form.datum.span.text().replace("\r\n", "\n");
        self.offer(state, Function::ParseOption(text), form.place(), &format!("`{}`", form.name))
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        self.offer(state, Function::InterpretFile(file.into()), Place::Path(file.into()), "this file")
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        match state.kind {
            Kind::Unit => Err(vec![state.problem_with("unit", "a custom language has no `unit` tests")]),
            _ => Ok(base),
        }
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        Ok(vec![run::run_test(run, &self.file, &self.required_files())?])
    }

    fn required_files(&self) -> Vec<PathBuf> {
        self.planner().finish()
    }
}
