//! The `java` language.

mod build;
mod class;
mod compiler;
mod jdk;
mod junit;
mod reach;
mod runner;
mod source;
mod types;

use std::path::Path;
use std::sync::Arc;

use super::function::{self, Functions};
use super::resident;
use super::{Case, Config, Handling, Language, Registry, Run, Stop};
use crate::options::{Kind, State};
use crate::record::CaseResult;
use crate::sexp::Problem;

struct Java(Config);

pub(super) fn register(registry: &mut Registry) {
    registry.register(Arc::new(Java(Config {
        name: "java".into(),
        display_name: "Java".into(),
        extension: "java".into(),
        tool: Some(jdk::JAVAC),
        compile_command: Some("javac {flags} {sources}".into()),
        run_command: "java {class}".into(),
        ..Config::default()
    })));
}

impl Language for Java {
    fn config(&self) -> &Config {
        &self.0
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        resident::interpret_file(state, file, "Test.java")
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        match state.kind {
            Kind::Unit => junit::cases(state, &base),
            _ => function::cases(self, state, base),
        }
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let result = match run.state.kind {
            Kind::Function => runner::call(run, self),
            Kind::Unit => runner::unit_test(run),
            _ => runner::program(run),
        };
        Ok(vec![result?])
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(self)
    }
}
