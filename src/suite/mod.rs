//! Reading an assignment: the walk, and the plan that it makes.

mod cases;
mod layout;
mod leaf;
mod listing;
mod misnamed;
mod prerequisites;
mod select;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::{Case, Language, Registry};
use crate::options::{Assignment, Form, State};
use crate::record::TestInfo;
use crate::sexp::{Place, Problem};
pub use cases::is_base_role;
pub use layout::{RESERVED, scheme_file};
pub use listing::{MAX_DEPTH, MAX_ENTRIES};

/// The id of the only test of a hierarchy that has no subdirectories.
pub const TOP_ID: &str = ".";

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
    /// The `worth` forms that scaled its value, innermost first.
    pub scaled_by: Vec<Arc<Form>>,
}

impl Test {
    /// As [`Language::is_divisible`].
    pub fn is_divisible(&self) -> bool {
        self.language.as_ref().is_some_and(|language| language.is_divisible(&self.state))
    }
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
    /// Whether every test of the assignment is selected.
    pub whole: bool,
}

impl Plan {
    /// Reads the assignment at `path`, or the part of one that `path` points to.
    pub fn read(path: &Path, request: &Request, registry: &Registry) -> Result<Self, Vec<Problem>> {
        let location = layout::locate(path).map_err(|problem| vec![problem])?;
        let mut problems = Vec::new();
        let assignment = Arc::new(layout::read_assignment(&location, request, &mut problems));
        let listing = listing::list(&assignment).map_err(|problem| vec![problem])?;
        let answers = cases::Answers::list(&assignment, &mut problems);
        let mut walked = walk::walk(&assignment, listing, answers, registry);

        let graph = prerequisites::resolve(&mut walked);
        problems.extend(select::select(&mut walked.tests, &location.part, &request.filters, path).err());
        let whole = walked.tests.iter().all(|test| test.info.selected);
        let needed = graph.needed(&walked.tests);
        let tests: Vec<_> =
            walked.tests.into_iter().zip(needed).filter_map(|(test, kept)| kept.then_some(test)).collect();
        problems.extend(select::relevant(walked.problems, &tests));
        if !problems.is_empty() {
            return Err(without_repeats(problems));
        }
        let part = assignment.hierarchy.join(&location.part);
        walked
            .ignored
            .retain(|file| file.starts_with(&part) || file.parent().is_some_and(|dir| part.starts_with(dir)));
        Ok(Self { assignment, tests, ignored: walked.ignored, trace: walked.trace, whole })
    }
}

/// Checks that `id` is a test of `plan`, or a directory above one. The error is a guess at what was meant.
pub fn find_id(plan: &Plan, id: &str) -> Result<(), Option<String>> {
    let ids = || plan.tests.iter().flat_map(|test| lineage(&test.info.id)).filter(|id| !id.is_empty());
    if ids().any(|known| known == id) { Ok(()) } else { Err(crate::sexp::did_you_mean(id, ids())) }
}

/// `id` and the id of each directory above it, ending with the top's, which is empty.
pub fn lineage(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| {
        (!id.is_empty()).then(|| id.rsplit_once('/').map_or("", |(above, _)| above))
    })
}

/// Every leaf that inherits a mistake finds it again.
fn without_repeats(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.retain(|problem| {
        let range = match &problem.place {
            Place::Span(span) => Some(span.range.clone()),
            Place::Path(_) => None,
        };
        seen.insert((problem.place.path().to_owned(), range, problem.message.clone()))
    });
    problems
}
