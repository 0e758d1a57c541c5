//! What a language is given to run one case, with the steps that all languages share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::interface::Case;
use super::memo::Memo;
use super::toolchain::{Tool, Toolchain};
use crate::files::Tree;
use crate::judge;
use crate::options::{Settings, State};
use crate::record::{CaseResult, Reason, STAFF_NOTE, Status, Visibility};
use crate::sandbox::{Area, Cells, Ending, Fault, Job, Limits, Outcome, Owner, Server, Start};
use crate::submission::{Sources, Submission};

/// The unit of `memory` and `output-limit`.
pub const MB: u64 = 1 << 20;

/// What a compiler or a language's start-up may use, whatever the cases may.
const BUILD_MEMORY: u64 = 4096 * MB;
const BUILD_OUTPUT: u64 = 8 * MB;

/// A result reached before the case could finish, such as a missing file or a compile error.
#[derive(Clone, Debug)]
pub struct Stop(pub Box<CaseResult>);

impl Stop {
    /// As [`CaseResult::failed`].
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        CaseResult::failed(reason, message).into()
    }
}

impl From<CaseResult> for Stop {
    fn from(result: CaseResult) -> Self {
        Self(Box::new(result))
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::new(Reason::System, fault.0)
    }
}

/// Only staff's files are read from disk while a case runs.
impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::new(Reason::Suite, error.to_string())
    }
}

/// A submission being marked.
#[derive(Debug)]
pub struct Attempt {
    /// The student's files.
    pub submission: Submission,
    /// Work done once for this submission, such as builds.
    pub memo: Memo,
    /// Each with the most open visibility of the tests that made it.
    notes: Mutex<std::collections::BTreeMap<String, Visibility>>,
}

impl Attempt {
    /// Starts marking `submission`.
    pub fn new(submission: Submission) -> Self {
        Self { submission, memo: Memo::default(), notes: Mutex::default() }
    }

    /// Adds a test's remark for the top of the report. A repeated one appears once.
    pub fn note(&self, note: String, visibility: Visibility) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        notes.entry(note).and_modify(|known| *known = visibility.min(*known)).or_insert(visibility);
    }

    /// The submission's own notes, then those added since.
    pub fn notes(&self) -> Vec<String> {
        let added = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let added = added.iter().map(|(note, visibility)| match visibility.is_withheld() {
            false => note.clone(),
            true => format!("{STAFF_NOTE}{note}"),
        });
        self.submission.notes.iter().cloned().chain(added).collect()
    }
}

/// One case of one test, against one submission.
#[derive(Debug)]
pub struct Run<'a> {
    /// The leaf's state table.
    pub state: &'a State,
    /// The case.
    pub case: &'a Case,
    /// The submission.
    pub attempt: &'a Attempt,
    /// Work done once for all submissions. It must hold nothing of any student's.
    pub shared: &'a Memo,
    /// This worker's sandboxes.
    pub cells: &'a mut Cells,
    /// Whether to fill [`CaseResult::whole_stdout`].
    pub keep_output: bool,
    /// This worker's share of a case that is divisible.
    pub part: Part,
}

/// One of several equal shares.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Which share, from 0.
    pub index: usize,
    /// How many there are.
    pub count: usize,
}

impl Part {
    /// The only share.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Its places among `total` things. The first share is empty only if all are.
    pub fn of(self, total: usize) -> std::ops::Range<usize> {
        let start = |index: usize| (total * index).div_ceil(self.count);
        start(self.index)..start(self.index + 1)
    }
}

impl<'a> Run<'a> {
    /// The test's options.
    pub fn settings(&self) -> &'a Settings {
        &self.state.settings
    }

    /// The files under test, and the working directory.
    pub fn sources(&self) -> Result<Arc<Sources>, Stop> {
        let loadcode = &self.settings().loadcode;
        let sources = self.attempt.memo.get(loadcode, || {
            let sources =
                self.attempt.submission.sources(loadcode, &self.state.assignment.provided).map_err(Stop)?;
            Ok::<_, Stop>(Arc::new(sources))
        })?;
        sources.notes.iter().for_each(|note| self.attempt.note(note.clone(), self.settings().visibility));
        let stale = self.stale_outputs(&sources);
        if stale.is_empty() {
            return Ok(sources);
        }
        Ok(self.attempt.memo.get((loadcode, &stale), || {
            let mut tree = Tree::clone(&sources.tree);
            tree.files.retain(|path, _| !stale.contains(&path));
            Arc::new(Sources { tree: Arc::new(tree), ..Sources::clone(&sources) })
        }))
    }

    /// Each `output-file` that the student handed in, which must not pass for one that the program wrote.
    fn stale_outputs(&self, sources: &Sources) -> Vec<&'a PathBuf> {
        let names = self.settings().output_files.iter().map(|(name, _)| name);
        names
            .filter(|name| {
                sources.tree.get(name).is_some() && self.state.assignment.provided.get(name).is_none()
            })
            .collect()
    }

    /// The language's own tool, or the test's `toolchain`.
    pub fn toolchain(&self, tool: &Tool) -> Result<Arc<Toolchain>, Stop> {
        self.find_tool(tool, self.settings().toolchain.as_deref())
    }

    /// Any tool. Its absence is our error.
    pub fn find_tool(&self, tool: &Tool, chosen: Option<&Path>) -> Result<Arc<Toolchain>, Stop> {
        self.shared.get((tool, chosen), || {
            tool.find(chosen).map(Arc::new).map_err(|why| Stop::new(Reason::System, why))
        })
    }

    /// A program that the suite names, by path or on PATH. Its absence is our error.
    pub fn find_program(&self, program: &Path) -> Result<Arc<Toolchain>, Stop> {
        self.find_tool(&Tool::ANY, Some(program))
    }

    /// The part of a memo's key that covers what [`Run::bare_job`] takes from the test.
    pub fn bare_key(&self) -> impl std::hash::Hash + use<'a> {
        let settings = self.settings();
        (&settings.toolchain, &settings.expose, &settings.env, settings.build_timeout.to_bits())
    }

    /// The part of a memo's key that covers what [`Run::build_job`] takes from the test. It holds
    /// the visibility, so that code which saw a hidden test never answers a shown one.
    pub fn build_key(&self) -> impl std::hash::Hash + use<'a> {
        let settings = self.settings();
        let files: Vec<_> = settings.files.iter().map(|tree| Arc::as_ptr(tree) as usize).collect();
        let sources = self.sources().map_or(0, |sources| Arc::as_ptr(&sources) as usize);
        (self.bare_key(), &settings.loadcode, sources, files, settings.visibility.is_withheld())
    }

    /// The case's limits.
    pub fn limits(&self) -> Limits {
        let settings = self.settings();
        Limits {
            cpu: Duration::from_secs_f64(self.case.timeout.unwrap_or(settings.timeout)),
            memory: (settings.memory * MB as f64) as u64,
            output: (settings.output_limit * MB as f64) as u64,
        }
    }

    /// A job with the test's `env` and `expose`, a build's limits, and no files: for starting a
    /// language's runtime.
    pub fn bare_job(&self, start: Start, toolchain: Option<&Toolchain>) -> Job {
        let settings = self.settings();
        let cpu = Duration::from_secs_f64(settings.build_timeout);
        let mut job = Job::new(start, Limits { cpu, memory: BUILD_MEMORY, output: BUILD_OUTPUT });
        job.env.extend(settings.env.clone());
        job.exposed.extend(toolchain.iter().flat_map(|found| found.exposed.clone()));
        job.exposed.extend(settings.expose.clone());
        job
    }

    /// A [`Run::bare_job`] with the working directory: for building or loading the student's code.
    pub fn build_job(&self, start: Start, toolchain: Option<&Toolchain>) -> Result<Job, Stop> {
        let mut job = self.bare_job(start, toolchain);
        job.layers.push((Area::Work, self.sources()?.tree.clone()));
        job.layers.extend(self.settings().files.iter().map(|tree| (Area::Work, tree.clone())));
        Ok(job)
    }

    /// A [`Run::build_job`] with the case's limits and input, which brings back any `output-file`.
    /// The caller adds the test's `args`.
    pub fn case_job(&self, start: Start, toolchain: Option<&Toolchain>) -> Result<Job, Stop> {
        let mut job = self.build_job(start, toolchain)?;
        job.limits = self.limits();
        if let Some(input) = &self.case.input {
            job.stdin = judge::input(input, self.settings())?.into();
        }
        job.collect.extend(self.settings().output_files.iter().map(|(name, _)| (Area::Work, name.clone())));
        Ok(job)
    }

    /// Makes `job` a staff program's: each option is a variable, as are `submitdir`, `testdir`,
    /// `tmpdir`, `student` and `assign`, and it has the channels and `run-student`.
    pub fn for_staff(&self, job: &mut Job) {
        job.owner = Owner::Staff;
        job.channels = true;
        job.env.splice(0..0, super::environment::of(self.state, &self.attempt.submission.name));
    }

    /// Runs a job.
    pub fn execute(&mut self, job: &Job) -> Result<Outcome, Stop> {
        if let (4.., Start::Exec(command)) = (self.state.assignment.verbosity, &job.start) {
            self.attempt
                .note(format!("{} ran: {}", self.state.id, command.join(" ")), self.settings().visibility);
        }
        Ok(self.cells.run(job)?)
    }

    /// Starts a server that holds no student's code. Its failure is our error.
    pub fn start_runtime(&mut self, server: &Arc<Server>, name: &str) -> Result<Arc<Outcome>, Stop> {
        let outcome = self.cells.start(server)?;
        if outcome.ending == Ending::Ready {
            return Ok(outcome);
        }
        let how = judge::ending(&outcome, None).map(|failure| failure.message).unwrap_or_default();
        let said = [how, judge::excerpt(&outcome.stderr)].join("\n");
        let message = format!("{name} did not start: {}", said.trim_start());
        Err(Stop::new(Reason::System, message.trim_end()))
    }

    /// Runs a build. If it fails, that is a `compile-error` that shows what it printed.
    pub fn build(&mut self, job: &Job) -> Result<Outcome, Stop> {
        Self::judge_build(self.execute(job)?)
    }

    /// The second half of [`Run::build`].
    pub fn judge_build(outcome: Outcome) -> Result<Outcome, Stop> {
        let Some(failure) = judge::ending(&outcome, Some(0)) else { return Ok(outcome) };
        let printed = judge::excerpt(&[outcome.stdout.as_slice(), &outcome.stderr].concat());
        let message = match outcome.ending {
            Ending::NotStarted(_) => return Err(failure.into()),
            Ending::Exited(_) => format!("the code does not compile\n{printed}"),
            _ => format!("the build was stopped: {}\n{printed}", failure.message),
        };
        Err(Stop::new(Reason::CompileError, message.trim_end()))
    }

    /// Judges a program by how it ended and then by its output.
    pub fn judge_program(&mut self, job: &Job, outcome: &Outcome) -> Result<CaseResult, Stop> {
        let result = match judge::ending(outcome, self.settings().exit_code) {
            Some(failure) => judge::impossible(outcome, self.case.output.as_deref()).unwrap_or(failure),
            None => self.judge_output(outcome)?,
        };
        Ok(self.with_output(result, job, outcome))
    }

    /// Completes a result reached from a returned value: if it passed, any expected output and
    /// `output-file` must match too.
    pub fn judge_also_output(
        &mut self,
        mut result: CaseResult,
        job: &Job,
        outcome: &Outcome,
    ) -> Result<CaseResult, Stop> {
        let own_output = self.case.output.is_some() && self.case.answer.is_none();
        if result.status == Status::Passed && (own_output || !self.settings().output_files.is_empty()) {
            let printed = self.judge_output(outcome)?;
            if printed.status != Status::Passed {
                result = CaseResult { call: result.call, notes: result.notes, ..printed };
            }
        }
        Ok(self.with_output(result, job, outcome))
    }

    /// Judges what was printed and written, and defers if nothing is expected.
    pub fn judge_output(&mut self, outcome: &Outcome) -> Result<CaseResult, Stop> {
        let settings = self.settings();
        let mut checker_job = None;
        if let Some(checker) = &settings.diff {
            // The student's files stay out, so that none can stand in for a module that the checker loads.
            let mut job = self.bare_job(Start::Exec(Vec::new()), None);
            job.layers.push((Area::Work, self.state.assignment.provided.clone()));
            job.layers.extend(settings.files.iter().map(|tree| (Area::Work, tree.clone())));
            let chosen = settings.toolchain.as_deref().map(|chosen| self.find_program(chosen)).transpose()?;
            let on_path = (!checker.in_suite).then(|| self.find_program(&checker.program)).transpose()?;
            on_path.iter().chain(&chosen).for_each(|tool| tool.lend_to(&mut job));
            job.start = Start::Exec(on_path.iter().map(|tool| tool.command()).collect());
            self.for_staff(&mut job);
            checker_job = Some(job);
        }
        let context = judge::Context { settings, checker_job };
        let mut result = judge::output(outcome, self.case.output.as_deref(), &context, self.cells);
        if self.keep_output {
            result.whole_stdout = Some(outcome.stdout.clone());
        }
        Ok(result)
    }

    /// Adds to `result` what the job was given, what it printed and how long it took.
    pub fn with_output(&self, mut result: CaseResult, job: &Job, outcome: &Outcome) -> CaseResult {
        if result.status == Status::Failed && str::from_utf8(&job.stdin).is_err() {
            result.notes.push("the input file is not UTF-8 text".into());
        }
        CaseResult {
            input: judge::excerpt(&job.stdin),
            stdout: judge::excerpt(&outcome.stdout),
            stderr: judge::excerpt(&outcome.stderr),
            seconds: outcome.cpu.as_secs_f64(),
            ..result
        }
    }
}

/// A word that the student's code was not given, for a driver to put before a result.
pub fn token() -> Result<String, Stop> {
    let random = getrandom::u64().map_err(|error| Stop::new(Reason::System, error.to_string()))?;
    Ok(format!("{random:016x}"))
}
