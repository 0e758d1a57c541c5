//! The flags, exit codes and failures that commands share.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use termcolor::{Buffer, BufferWriter, ColorChoice, StandardStream};

use crate::authoring::{self, Level, Remark};
use crate::language::Registry;
use crate::record::{Record, Status};
use crate::report::Destination;
use crate::runner::Runner;
use crate::sandbox::{Confinement, Fault, Sandbox};
use crate::sexp::Problem;
use crate::suite::{Plan, Request};

/// How a command ended. A later variant wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// All is as it should be.
    Success = 0,
    /// Marks were lost or deferred, or a check found a difference.
    Lost = 1,
    /// Bad usage or a bad suite.
    Usage = 2,
    /// Something could not be marked.
    Unmarked = 3,
}

impl Exit {
    /// The exit for one submission's marks.
    pub fn of(record: &Record) -> Self {
        let each = record.tests.iter().map(|test| match test.status {
            Status::Passed => Self::Success,
            Status::Error => Self::Unmarked,
            _ => Self::Lost,
        });
        each.max().unwrap_or(Self::Success)
    }
}

/// Why a command could not do its work.
#[derive(Debug)]
pub enum Failure {
    /// The arguments, or a file that they name, are wrong.
    Usage(String),
    /// The suite is wrong.
    Suite(Vec<Problem>),
    /// The machine let us down.
    System(String),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::System(fault.0)
    }
}

impl From<authoring::Error> for Failure {
    fn from(error: authoring::Error) -> Self {
        match error {
            authoring::Error::Suite(problems) => Self::Suite(problems),
            authoring::Error::System(message) => Self::System(message),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::System(error.to_string())
    }
}

/// How much to print, and how.
#[derive(Debug, clap::Args)]
pub struct ShowArgs {
    /// How much to show: 0 the total, 1 lost marks, 2 every test, 3 output and times, 4 commands
    #[arg(long, value_name = "N", global = true)]
    verbosity: Option<u8>,
    /// Show only the total
    #[arg(short, long, conflicts_with = "verbosity", global = true)]
    quiet: bool,
    /// Add 1 to the verbosity; repeatable
    #[arg(short, long, action = clap::ArgAction::Count, global = true)]
    verbose: u8,
    /// When to use colour; with no value, always
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    color: clap::ColorChoice,
}

impl ShowArgs {
    /// The verbosity, if a flag set it.
    pub fn verbosity(&self) -> Option<u8> {
        let base = if self.quiet { Some(0) } else { self.verbosity };
        base.or((self.verbose > 0).then_some(1)).map(|base| base.saturating_add(self.verbose))
    }

    /// Whether to colour a stream. `Auto` leaves NO_COLOR and TERM to termcolor.
    pub fn color_for(&self, stream: &impl IsTerminal) -> ColorChoice {
        match self.color {
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Auto if stream.is_terminal() => ColorChoice::Auto,
            _ => ColorChoice::Never,
        }
    }

    /// Standard output, coloured as asked.
    pub fn stdout(&self) -> StandardStream {
        StandardStream::stdout(self.color_for(&io::stdout()))
    }
}

/// What changes how an assignment is read.
#[derive(Clone, Debug, clap::Args)]
pub struct SuiteArgs {
    /// Only the tests whose id, or a directory above them, matches; repeatable
    #[arg(long, value_name = "GLOB")]
    pub filter: Vec<String>,
    /// Another directory of custom languages
    #[arg(long, value_name = "DIR")]
    languages: Option<PathBuf>,
    /// The model that writes code from prose answers
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The base URL of that model's OpenAI-compatible API
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// Where the model's replies are kept and reused
    #[arg(long, value_name = "DIR")]
    pub replies: Option<PathBuf>,
}

impl SuiteArgs {
    /// The flags that another command needs in order to read the assignment the same way.
    pub fn flags(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let names = ["languages", "model", "model-url", "replies"];
        let values = [path(&self.languages), self.model.clone(), self.model_url.clone(), path(&self.replies)];
        names.iter().zip(values).filter_map(|(name, value)| Some(format!("--{name}={}", value?))).collect()
    }

    /// Reads the assignment.
    pub fn plan(&self, assignment: &Path, context: &Context) -> Result<Plan, Failure> {
        let request = Request {
            filters: self.filter.clone(),
            languages: self.languages.clone(),
            verbosity: context.show.verbosity(),
            model: self.model.clone(),
            model_url: self.model_url.clone(),
            replies: self.replies.clone(),
        };
        Plan::read(assignment, &request, context.registry).map_err(Failure::Suite)
    }
}

/// What changes how tests are run.
#[derive(Debug, clap::Args)]
pub struct RunArgs {
    /// How many cases to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run student code unconfined, with all of your own access
    #[arg(long)]
    pub no_sandbox: bool,
}

impl RunArgs {
    /// A runner whose sandbox hides the assignment and the `private` paths.
    pub fn runner<'a>(&self, plan: &'a Plan, private: &[&Path]) -> Runner<'a> {
        let confinement = if self.no_sandbox { Confinement::Off } else { Confinement::On };
        let assignment = &plan.assignment;
        let mut hidden = vec![assignment.root.clone(), assignment.hierarchy.clone()];
        hidden.extend(["solution", "answers", "variants", "replies"].map(|name| assignment.root.join(name)));
        hidden.extend(assignment.replies.clone());
        hidden.extend(private.iter().map(PathBuf::from));
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        Runner { plan, sandbox: Sandbox::new(confinement, hidden), jobs, keep_output: false }
    }
}

/// What every command is given.
pub struct Context<'a> {
    /// The languages.
    pub registry: &'a Registry,
    /// The verbosity and colour flags.
    pub show: &'a ShowArgs,
}

/// Prints remarks, and gives the exit that the worst of them calls for.
pub fn conclude(remarks: &[Remark], verbosity: u8, context: &Context) -> Result<Exit, Failure> {
    print(context, |out| remarks.iter().try_for_each(|remark| remark.write(verbosity, out)))?;
    Ok(match remarks.iter().map(|remark| remark.level).max() {
        Some(Level::Error) => Exit::Unmarked,
        Some(Level::Difference) => Exit::Lost,
        _ => Exit::Success,
    })
}

/// Prints what `write` makes, in colour if that is wanted.
pub fn print(context: &Context, write: impl FnOnce(&mut Buffer) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufferWriter::stdout(context.show.color_for(&io::stdout())).buffer();
    write(&mut out)?;
    Destination::Stdout.write(out.as_slice())
}

/// A progress bar on stderr. It is drawn only on a terminal, and only once a run has proved long.
pub struct Progress {
    bar: indicatif::ProgressBar,
    pending: std::sync::atomic::AtomicBool,
}

impl Progress {
    /// A bar for `total` of `what`, such as `tests`.
    pub fn new(total: usize, what: &str, verbosity: u8) -> Self {
        let bar = indicatif::ProgressBar::with_draw_target(
            Some(total as u64),
            indicatif::ProgressDrawTarget::hidden(),
        );
        let wanted = verbosity > 0 && io::stderr().is_terminal();
        if wanted {
            let template = format!("{{wide_bar}} {{pos}}/{{len}} {what}, about {{eta}} left");
            bar.set_style(indicatif::ProgressStyle::with_template(&template).expect("the template is valid"));
        }
        Self { bar, pending: wanted.into() }
    }

    /// One more is done.
    pub fn step(&self) {
        if self.bar.elapsed().as_millis() > 500
            && self.pending.swap(false, std::sync::atomic::Ordering::Relaxed)
        {
            self.bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
        }
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
