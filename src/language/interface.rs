//! The trait that every language implements, built-in or custom.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::run::{Run, Stop};
use super::toolchain::Tool;
use crate::options::{Form, Scoring, Settings, State};
use crate::record::CaseResult;
use crate::sexp::Problem;

/// A language's answer to an option or a file.
#[derive(Debug)]
pub enum Handling {
    /// The language took it.
    Handled,
    /// It is the language's, and is wrong.
    BadValue(Vec<Problem>),
    /// The base should look at it.
    NotHandled,
}

impl From<Result<(), Problem>> for Handling {
    fn from(result: Result<(), Problem>) -> Self {
        result.map_or_else(|problem| Self::BadValue(vec![problem]), |()| Self::Handled)
    }
}

/// What a language is called, and what it needs.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Its name in `(language NAME)`, in lower case.
    pub name: String,
    /// Other names for it.
    pub aliases: Vec<String>,
    /// Its name for people.
    pub display_name: String,
    /// The extension of its source files, without the dot.
    pub extension: String,
    /// Its interpreter or compiler, which `(toolchain PATH)` replaces.
    pub tool: Option<Tool>,
    /// The outline of its build command, for people.
    pub compile_command: Option<String>,
    /// The outline of its run command, for people.
    pub run_command: String,
    /// Files outside the hierarchy that define it, such as a custom language's directory.
    pub definition: Option<PathBuf>,
}

/// One case of a test. Cases run in parallel, each from fresh state.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Its name in reports.
    pub name: String,
    /// Its standard input.
    pub input: Option<PathBuf>,
    /// What it must print: its own expected file, or else its answer if there is one.
    pub output: Option<PathBuf>,
    /// Where its answer is or would be, if it has no expected file of its own.
    pub answer: Option<PathBuf>,
    /// Staff's files that it uses though no option names them, such as a unit test's helper modules.
    pub helpers: Vec<PathBuf>,
    /// CPU seconds, in place of the test's `timeout`.
    pub timeout: Option<f64>,
    /// Cases of neighbouring tests with the same sequence run in order, on one worker.
    pub sequence: Option<String>,
    /// The language's own description of it.
    pub data: Option<Arc<dyn Any + Send + Sync>>,
}

impl Case {
    /// The language's own description, if it is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.data.as_ref()?.downcast_ref()
    }
}

/// A language sees each option and file before the base does, and runs the tests.
///
/// Everything but [`Language::run_test`] is called once, while the suite is read.
pub trait Language: Any + Send + Sync {
    /// Its names and toolchain.
    fn config(&self) -> &Config;

    /// Called when a directory selects the language.
    fn initialize(&self, _state: &mut State) -> Result<(), Problem> {
        Ok(())
    }

    /// Offers an option. The walk records each handled form in [`State::forms`].
    fn parse_option(&self, _state: &mut State, _form: &Form) -> Handling {
        Handling::NotHandled
    }

    /// Offers a file. The walk records each handled file in [`State::files`].
    fn interpret_file(&self, _state: &mut State, _file: &Path) -> Handling {
        Handling::NotHandled
    }

    /// Checks a leaf and lists its cases. `base` holds those that its input and output files make:
    /// one for each `.in` file, or else a single one.
    fn cases(&self, _state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        Ok(base)
    }

    /// Runs one case. It gives one result, unless it stands for cases that are known only once it
    /// runs, as a unit-test file does. The runner names a result that has no name.
    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop>;

    /// Whether each case of this test stands for so many that workers should share them. If so,
    /// [`Language::run_test`] gives only the results of [`Run::part`].
    fn is_divisible(&self, _state: &State) -> bool {
        false
    }

    /// How the results of a test's cases make its percentage.
    fn scoring(&self, settings: &Settings) -> Scoring {
        settings.scoring
    }

    /// Whether `memcheck` works on it.
    fn has_memcheck(&self) -> bool {
        false
    }

    /// Files outside [`Config::definition`] that the definition uses. Asked once the suite is read.
    fn required_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// How it calls functions, if it can.
    fn functions(&self) -> Option<&dyn super::function::Functions> {
        None
    }
}
