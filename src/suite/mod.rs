//! Reading an assignment: the walk, and the plan that it makes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::{Case, Language, Registry};
use crate::options::{Assignment, State};
use crate::record::TestInfo;
use crate::sexp::Problem;

/// What the command line adds to an assignment.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Globs for test ids. A test is selected if one matches it or a directory above it.
    pub filters: Vec<String>,
    /// `--languages`.
    pub languages: Option<PathBuf>,
    /// `--verbosity`, which wins over `config.ss`.
    pub verbosity: Option<u8>,
    /// `--model`.
    pub model: Option<String>,
    /// `--model-url`.
    pub model_url: Option<String>,
    /// Where a model's replies are kept.
    pub replies: Option<PathBuf>,
}

/// One leaf, ready to run.
#[derive(Clone)]
pub struct Test {
    /// Its id, value and the rest that scoring needs.
    pub info: TestInfo,
    /// Its state table.
    pub state: State,
    /// Its language; none for a `manual` test, which runs nothing.
    pub language: Option<Arc<dyn Language>>,
    /// At least one case.
    pub cases: Vec<Case>,
    /// 0 if it requires nothing, and otherwise one more than the latest test that it requires.
    pub stage: usize,
}

/// An assignment, read once for any number of submissions.
#[derive(Clone)]
pub struct Plan {
    /// Where it is, and its configuration.
    pub assignment: Arc<Assignment>,
    /// The selected tests, and those that they require or follow in a sequence, in suite order.
    pub tests: Vec<Test>,
    /// Files that nothing handled.
    pub ignored: Vec<PathBuf>,
    /// At verbosity 4, a line for each option and file as it was handled.
    pub trace: Vec<String>,
}

impl Plan {
    /// Reads the assignment at `path`, or the part of one that `path` points to.
    pub fn read(path: &Path, request: &Request, _registry: &Registry) -> Result<Self, Vec<Problem>> {
        todo!("{path:?} {request:?}")
    }
}
