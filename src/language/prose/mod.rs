//! Prose answers: a model writes code from a student's words, and function cases judge that code.
//!
//! [`Prose`] wraps any language that has function cases. [`Adapter`] is its text handling, for
//! callers who talk to a model themselves.

mod accept;
mod adapter;
mod answer;
mod client;
mod extract;
mod grade;
mod model;
mod outline;
mod question;
mod segments;
mod store;

use std::path::Path;
use std::sync::Arc;

pub use adapter::{Adapter, Example, Prompt, Task};

use super::{Case, Config, Handling, Language, Registry, Run, Stop};
use crate::options::{Accept, Form, Scoring, Settings, State};
use crate::record::CaseResult;
use crate::sexp::Problem;
use question::Question;

/// Adds `prose/L` for each language of `registry` that has function cases.
pub fn register(registry: &mut Registry) {
    let wrapped: Vec<_> = registry.list().cloned().filter_map(Prose::new).collect();
    wrapped.into_iter().for_each(|prose| registry.register(Arc::new(prose)));
}

/// The language `prose/L`.
pub struct Prose {
    config: Config,
    inner: Arc<dyn Language>,
}

impl Prose {
    /// Wraps a language, if it has function cases.
    pub fn new(inner: Arc<dyn Language>) -> Option<Self> {
        inner.functions()?;
        let code = inner.config();
        let config = Config {
            name: format!("prose/{}", code.name),
            aliases: code.aliases.iter().map(|alias| format!("prose/{alias}")).collect(),
            display_name: format!("Prose for {}", code.display_name),
            extension: "txt".into(),
            ..code.clone()
        };
        Some(Self { config, inner })
    }

    fn adapter(&self) -> Adapter<'_> {
        Adapter::new(&*self.inner).expect("only a language with function cases is wrapped")
    }
}

impl Language for Prose {
    fn config(&self) -> &Config {
        &self.config
    }

    fn initialize(&self, state: &mut State) -> Result<(), Problem> {
        self.inner.initialize(state)
    }

    fn parse_option(&self, state: &mut State, form: &Form) -> Handling {
        self.inner.parse_option(state, form)
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        self.inner.interpret_file(state, file)
    }

    /// A leaf is one case, because a variant is accepted or not on all of its function cases together.
    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        let question = Question::new(&self.adapter(), state, base)?;
        Ok(vec![Case { name: "answer".into(), data: Some(Arc::new(question)), ..Case::default() }])
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let question = run.case.data().expect("`cases` gave each case a question");
        grade::answer(&self.adapter(), question, run)
    }

    /// Under `mean`, `scoring` has already been applied within each variant.
    fn scoring(&self, settings: &Settings) -> Scoring {
        if settings.accept == Accept::Mean { Scoring::Share } else { settings.scoring }
    }
}
