//! Racket: the teaching levels, and `racket` itself, where each file names its own language.

mod blame;
mod case;
mod functions;
mod level;
pub(super) mod runtime;
mod script;
mod stage;

use std::path::Path;
use std::sync::Arc;

use super::function::{self, Functions};
use super::{Case, Config, Handling, Language, Registry, Run, Stop};
use crate::files;
use crate::options::{EvaluatorReset, Kind, State};
use crate::record::CaseResult;
use crate::sandbox::{Area, Ending};
use crate::sexp::Problem;
use level::Level;
pub(super) use stage::Stage;

pub(super) fn register(registry: &mut Registry) {
    for level in Level::ALL {
        let (name, aliases) = level.names();
        let config = Config {
            name,
            aliases,
            display_name: level.display_name().into(),
            extension: "rkt".into(),
            tool: Some(runtime::RACKET),
            run_command: "racket FILE ARGS".into(),
            ..Config::default()
        };
        registry.register(Arc::new(Racket { config, level }));
    }
}

/// How a file in DrRacket's WXME format starts.
pub const WXME: &str = r#"#reader(lib"read.ss""wxme")"#;

/// The text of one of the working directory's files that DrRacket saved in its WXME format.
pub fn wxme_text(run: &mut Run, path: &Path) -> Option<String> {
    let tree = run.sources().ok()?.tree.clone();
    run.attempt.memo.get(("wxme", Arc::as_ptr(&tree) as usize, path), || {
        let arguments = vec!["--text".into(), path.to_string_lossy().into_owned()];
        let mut job = runtime::job(run, &runtime::DRIVER, arguments).ok()?;
        job.layers.push((Area::Work, tree));
        let outcome = run.execute(&job).ok().filter(|outcome| outcome.ending == Ending::Exited(0))?;
        Some(files::decode(&outcome.stdout).into_owned())
    })
}

struct Racket {
    config: Config,
    level: Level,
}

impl Language for Racket {
    fn config(&self) -> &Config {
        &self.config
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        if file.ends_with("test.ss") || file.ends_with("test.rkt") {
            script::interpret(state, file)
        } else {
            function::interpret_file(state, file)
        }
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        if state.kind == Kind::Unit {
            let problem = state.problem_with("unit", "Racket has no `unit` tests");
            return Err(vec![problem.help("write a test.ss for each check")]);
        }
        if state.settings.loadcode.is_empty() {
            let question = state.id.split('/').next().unwrap_or_default();
            let problem = Problem::at(
                state.assignment.hierarchy.join(question),
                format!("`{question}` does not say which file to test"),
            );
            return Err(vec![problem.help("add (loadcode \"a1.rkt\") to options.ss")]);
        }
        let mut cases = function::cases(&self.level, state, base)?;
        if state.kind != Kind::Program && state.settings.evaluator_reset == EvaluatorReset::Never {
            let parent = state.id.rsplit_once('/').map_or("", |(parent, _)| parent);
            let sequence = format!("{} {parent} {:?}", self.config.name, state.settings.loadcode);
            cases.iter_mut().for_each(|case| case.sequence = Some(sequence.clone()));
        }
        Ok(cases)
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let result = match run.state.kind {
            Kind::Script => script::run(run, self.level),
            Kind::Function => functions::run(run, self.level),
            _ => case::run_program(run, self.level),
        };
        Ok(vec![result?])
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(&self.level)
    }
}
