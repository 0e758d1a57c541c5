//! Every option's value, typed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::files::Tree;
use crate::mark::{self, Exact};
use crate::record::Visibility;
use crate::sexp::Datum;

/// The options in force in a directory. Each field is named after its option, and paths are
/// absolute. A `Datum` or `Vec<Datum>` is as written, for the language to interpret.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the option table documents each")]
pub struct Settings {
    pub value: Exact,
    pub desc: String,
    pub hint: String,
    /// CPU seconds.
    pub timeout: f64,
    /// MB.
    pub memory: f64,
    /// CPU seconds.
    pub build_timeout: f64,
    /// MB.
    pub output_limit: f64,
    pub loadcode: Vec<String>,
    /// An absolute path with its links unresolved, or a bare name to find on PATH.
    pub toolchain: Option<PathBuf>,
    pub expose: Vec<PathBuf>,
    pub needs: Vec<String>,
    pub seed: u64,
    /// None until `args` is written, since even an empty one makes a leaf a program test.
    pub args: Option<Vec<String>>,
    pub env: BTreeMap<String, String>,
    /// One tree for each `files` form, outermost first.
    pub files: Vec<Arc<Tree>>,
    /// The name that the program writes, and the file that it must match.
    pub output_files: Vec<(PathBuf, PathBuf)>,
    pub memcheck: Option<Memcheck>,
    pub manual: Option<String>,
    /// None accepts any.
    pub exit_code: Option<i32>,
    pub compare: Compare,
    pub tolerance: Option<f64>,
    pub diff: Option<Checker>,
    pub scoring: Scoring,
    pub requires: Vec<String>,
    /// What is forbidden, less what has been allowed again.
    pub forbid: Vec<String>,
    /// What has been allowed, less what has been forbidden again.
    pub allow: Vec<String>,
    pub visibility: Visibility,
    pub load: Load,
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    pub function: Option<String>,
    pub signature: Option<Vec<Datum>>,
    pub in_place: bool,
    pub equal: Option<Datum>,
    /// Paths relative to `provided/`.
    pub modules: Vec<PathBuf>,
    pub evaluator_reset: EvaluatorReset,
    pub unit: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub generate: Generate,
    pub variants: usize,
    pub accept: Accept,
    pub assumptions: String,
    pub examples: Vec<Datum>,
    pub max_segments: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            value: mark::whole(1),
            desc: String::new(),
            hint: String::new(),
            timeout: 60.0,
            memory: 1024.0,
            build_timeout: 60.0,
            output_limit: 8.0,
            loadcode: Vec::new(),
            toolchain: None,
            expose: Vec::new(),
            needs: Vec::new(),
            seed: 0,
            args: None,
            env: BTreeMap::new(),
            files: Vec::new(),
            output_files: Vec::new(),
            memcheck: None,
            manual: None,
            exit_code: Some(0),
            compare: Compare::default(),
            tolerance: None,
            diff: None,
            scoring: Scoring::Share,
            requires: Vec::new(),
            forbid: Vec::new(),
            allow: Vec::new(),
            visibility: Visibility::Shown,
            load: Load::Forgiving,
            build: Vec::new(),
            run: Vec::new(),
            flags: Vec::new(),
            function: None,
            signature: None,
            in_place: false,
            equal: None,
            modules: Vec::new(),
            evaluator_reset: EvaluatorReset::BeforeTest,
            unit: Vec::new(),
            classpath: Vec::new(),
            generate: Generate::Description,
            variants: 1,
            accept: Accept::All,
            assumptions: String::new(),
            examples: Vec::new(),
            max_segments: None,
        }
    }
}

/// How output is compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Compare {
    /// What the output is split into.
    pub mode: CompareMode,
    /// Letter case does not matter.
    pub ignore_case: bool,
    /// The order of lines or tokens does not matter.
    pub any_order: bool,
}

/// What output is split into for comparing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompareMode {
    /// Lines, less line-end style, trailing spaces and trailing blank lines.
    #[default]
    Lines,
    /// Bytes.
    Exact,
    /// Words between white space.
    Tokens,
    /// The expected text is a pattern for the whole output.
    Regex,
}

/// A `diff` program.
#[derive(Clone, Debug)]
pub struct Checker {
    /// The program, found beside its options file, in `provided/` or on PATH.
    pub program: PathBuf,
    /// Whether it is a file of the suite, rather than a program on PATH.
    pub in_suite: bool,
    /// The arguments that go before the actual and expected files.
    pub args: Vec<String>,
    /// Files beside the options file that `args` name, as in `(diff python3 check.py)`. They
    /// belong in the checker's working directory.
    pub files: Arc<Tree>,
}

/// Which memory checker watches a C or C++ program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memcheck {
    /// AddressSanitizer with UndefinedBehaviorSanitizer.
    Asan,
    /// Valgrind's memcheck.
    Valgrind,
}

/// How a test's cases make its percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// The mean.
    Share,
    /// All or nothing.
    All,
}

/// What a failing top-level statement does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Load {
    /// It is noted, and the rest still loads.
    Forgiving,
    /// It fails the test.
    Strict,
}

/// When a Racket student's state is made fresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EvaluatorReset {
    /// Sibling tests share it, in order.
    Never,
    /// Before each test.
    BeforeTest,
    /// Before each of a test's expressions.
    BeforeExpression,
}

/// What a student's prose is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generate {
    /// A description of what the function does.
    Description,
    /// A name for the function.
    Name,
}

/// How the results of a model's variants make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accept {
    /// Every variant must pass.
    All,
    /// One is enough.
    Any,
    /// More than half must.
    Majority,
    /// The mean.
    Mean,
}

/// The settings of `config.ss`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the option table documents each")]
pub struct Config {
    pub verbosity: Option<u8>,
    pub interpret_mark_scheme: bool,
    pub nroff_mark_scheme: bool,
    pub print_submit_files: bool,
    pub print_by_question: Option<bool>,
    pub model: Option<String>,
    pub model_url: Option<String>,
}

/// What holds for a whole assignment: where it is, and its configuration with any command-line
/// flags laid over it.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// Its directory, as the user would name it.
    pub root: PathBuf,
    /// The top of the hierarchy: `in/`, or the root.
    pub hierarchy: PathBuf,
    /// The directory's own name.
    pub name: String,
    /// The content of `provided/`.
    pub provided: Arc<Tree>,
    /// Where custom languages are looked for, in order.
    pub language_dirs: Vec<PathBuf>,
    /// Where a model's replies are kept.
    pub replies: Option<PathBuf>,
    /// How much is reported.
    pub verbosity: u8,
    /// `config.ss`.
    pub config: Config,
}
