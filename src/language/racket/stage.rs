//! The stack of servers that a case is forked from: the language, the student's compiled code, and
//! that code once its top level has run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::level::Level;
use super::runtime::{self, seed, symbol};
use crate::files::{self, File, Tree};
use crate::judge;
use crate::language::{MB, Run, Stop};
use crate::options::{Kind, Load};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Ending, Job, Outcome, Server, Start};
use crate::value::{Value, wire};

const MAX_NOTES: usize = 20;

/// The most that compiling is believed to have added to what each fork holds.
const MAX_GROWTH: u64 = 512 * MB;

/// What the driver says of compiling or loading. The student's code may have written any of it.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The forms that failed and were passed over.
    pub notes: Vec<String>,
    pub failure: Option<CaseResult>,
    /// The file that was being loaded when it failed.
    pub culprit: Option<String>,
    /// Whether it failed for want of a file.
    pub wants_file: bool,
    /// Whether it left something that forks cannot share.
    pub unshared: bool,
    pub reads_input: bool,
    /// The bytes that compiling left in the process, which are not a case's own.
    pub growth: u64,
}

impl Report {
    /// Reads the list of tags and texts at the front of a reply.
    pub fn read(reader: &mut wire::Reader) -> Option<Self> {
        let mut report = Self::default();
        for pair in reader.value().ok()?.items()?.chunks_exact(2) {
            let text = judge::excerpt(pair[1].as_str()?.as_bytes());
            let failed = |reason, what| Some(CaseResult::failed(reason, format!("{what}: {text}")));
            match pair[0].as_str()? {
                "note" if report.notes.len() < MAX_NOTES => {
                    report.notes.push(format!("a top-level form failed, and was passed over: {text}"));
                }
                "syntax" => report.failure = failed(Reason::CompileError, "the code does not compile"),
                "raised" => report.failure = failed(Reason::RuntimeError, "the code failed while loading"),
                "memory" => report.failure = failed(Reason::Memory, "the code failed while loading"),
                "culprit" => report.culprit = Some(text),
                "missing-file" => report.wants_file = true,
                "unshared" => report.unshared = true,
                "grew" => report.growth = text.parse().unwrap_or(0).min(MAX_GROWTH),
                _ => {}
            }
        }
        Some(report)
    }

    /// The report of a server's start. `cut_short` words a failure that the driver did not live to report.
    fn of(outcome: &Outcome, cut_short: impl FnOnce(CaseResult) -> CaseResult) -> Self {
        let mut report = Self::read(&mut wire::Reader::new(&outcome.result)).unwrap_or_default();
        report.unshared |= outcome.left_traces;
        report.reads_input = files::decode(&outcome.message).lines().any(|line| line == "stdin");
        if outcome.ending != Ending::Ready && report.failure.is_none() {
            report.failure = Some(cut_short(unanswered(outcome)));
        }
        let printed = |failure| CaseResult {
            stdout: judge::excerpt(&outcome.stdout),
            stderr: judge::excerpt(&outcome.stderr),
            ..failure
        };
        Self { failure: report.failure.map(printed), ..report }
    }
}

/// Why a job gave no answer.
pub fn unanswered(outcome: &Outcome) -> CaseResult {
    judge::ending(outcome, None).unwrap_or_else(|| {
        let code = if let Ending::Exited(code) = outcome.ending { code } else { 0 };
        CaseResult::failed(Reason::RuntimeError, format!("the code exited early, with exit code {code}"))
    })
}

/// A server, and how its first start went. Workers start it side by side, and a failure that one
/// has found is not looked for again.
#[derive(Debug)]
pub struct Stage {
    pub server: Arc<Server>,
    report: OnceLock<Report>,
}

impl Stage {
    pub fn new(job: Job) -> Arc<Self> {
        Arc::new(Self { server: Arc::new(Server(job)), report: OnceLock::new() })
    }

    fn report(&self, run: &mut Run, read: impl FnOnce(Outcome) -> Report) -> Result<&Report, Stop> {
        if let Some(report) = self.report.get() {
            return Ok(report);
        }
        let outcome = run.cells.start(&self.server)?;
        Ok(self.report.get_or_init(|| read(Outcome::clone(&outcome))))
    }

    /// Starts a server that holds no student's code, whose failure is our error.
    pub fn runtime(&self, run: &mut Run, name: &str) -> Result<Arc<Server>, Stop> {
        if self.report.get().is_none() {
            let failure = run.start_runtime(&self.server, name).err().map(|stop| *stop.0);
            self.report.get_or_init(|| Report { failure, ..Report::default() });
        }
        match self.report.get().and_then(|report| report.failure.clone()) {
            Some(failure) => Err(failure.into()),
            None => Ok(self.server.clone()),
        }
    }

    /// Compiles the code, unless that has been done.
    pub fn compile(&self, run: &mut Run) -> Result<&Report, Stop> {
        let stopped = |failure: CaseResult| match failure.reason {
            Some(Reason::System) => failure,
            _ => CaseResult::failed(
                Reason::CompileError,
                format!("the build was stopped: {}", failure.message),
            ),
        };
        self.report(run, |outcome| Report::of(&outcome, stopped))
    }

    /// Runs the code's top level, unless that has been done.
    pub fn load(&self, run: &mut Run) -> Result<&Report, Stop> {
        let limits = run.limits();
        self.report(run, |outcome| {
            // The driver names each top-level form as it begins.
            let told = files::decode(&outcome.message).into_owned();
            let form = told.lines().rfind(|line| line.contains(':')).unwrap_or("the code");
            Report::of(&Outcome { limits, ..outcome }, |failure| CaseResult {
                message: format!("while loading {}: {}", judge::clip(form, 200), failure.message),
                ..failure
            })
        })
    }
}

/// The level that the student's code is in, as far as can be told without reading it.
pub fn likely_level(run: &Run, level: Level) -> Result<Level, Stop> {
    if level != Level::Module {
        return Ok(level);
    }
    let sources = run.sources()?;
    let first = sources.paths.first().and_then(|path| sources.tree.get(path));
    Ok(run
        .attempt
        .memo
        .get(&run.settings().loadcode, || first.map_or(level, |file| Level::named_in(&file.bytes))))
}

/// The server that holds the language and what the test `needs`.
fn language(run: &mut Run, level: Level) -> Result<Arc<Server>, Stop> {
    let mut libraries = vec![likely_level(run, level)?.library(), level.library()];
    libraries.extend(run.settings().needs.iter().cloned());
    let stage = run.shared.get(("racket", run.bare_key(), libraries.clone()), || {
        runtime::job(run, &runtime::DRIVER, libraries).map(Stage::new)
    })?;
    stage.runtime(
        run,
        if run.settings().needs.is_empty() { "Racket" } else { "Racket, with what the test needs," },
    )
}

fn names<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Value {
    paths.into_iter().map(|path| path.to_string_lossy().into_owned()).collect::<Vec<_>>().into()
}

fn compile_request(
    run: &Run,
    level: Level,
    files: &[PathBuf],
    modules: &[PathBuf],
    load: Load,
) -> Result<Vec<u8>, Stop> {
    let staff_trees = run.settings().files.iter().chain([&run.state.assignment.provided]);
    Ok(wire::encode(&[
        if level == Level::Module { false.into() } else { symbol(&level.library()) },
        symbol(&likely_level(run, level)?.library()),
        names(files),
        names(modules),
        names(staff_trees.flat_map(|tree| tree.files.keys())),
        (load == Load::Forgiving).into(),
    ]))
}

/// Each Racket file that has a BOM, as UTF-8 without it, since Racket reads nothing else.
fn recoded(tree: &Tree) -> Tree {
    let is_source =
        |path: &Path| path.extension().is_some_and(|end| end == "rkt" || end == "ss" || end == "scm");
    (tree.files.iter())
        .filter(|(path, file)| is_source(path) && encoding_rs::Encoding::for_bom(&file.bytes).is_some())
        .map(|(path, file)| (path, File::new(&*files::decode(&file.bytes))))
        .collect()
}

/// The stage that compiles the student's code.
pub fn compiled(run: &mut Run, level: Level) -> Result<Arc<Stage>, Stop> {
    let settings = run.settings();
    let load = if run.state.kind == Kind::Program { Load::Strict } else { settings.load };
    let language = language(run, level)?;
    let key = (Arc::as_ptr(&language) as usize, run.build_key(), level, load, &settings.modules);
    run.attempt.memo.get(key, || {
        let sources = run.sources()?;
        let mut job = run.build_job(Start::Fork(language), None)?;
        let mut work = Tree::default();
        job.layers.iter().for_each(|(_, layer)| work.overlay(layer));
        job.layers.push((Area::Work, Arc::new(recoded(&work))));
        job.request = compile_request(run, level, &sources.paths, &settings.modules, load)?;
        Ok(Stage::new(job))
    })
}

/// The stage that compiles `modules` with only staff's files present.
pub fn compiled_alone(run: &mut Run, level: Level, modules: &[PathBuf]) -> Result<Arc<Stage>, Stop> {
    let language = language(run, level)?;
    let files: Vec<_> = run.settings().files.iter().map(|tree| Arc::as_ptr(tree) as usize).collect();
    run.shared.get((Arc::as_ptr(&language) as usize, level, modules, files), || {
        let mut job = run.bare_job(Start::Fork(language), None);
        let mut work = Tree::clone(&run.state.assignment.provided);
        run.settings().files.iter().for_each(|tree| work.overlay(tree));
        work.overlay(&recoded(&work));
        job.layers.push((Area::Work, Arc::new(work)));
        job.request = compile_request(run, level, &[], modules, Load::Strict)?;
        Ok(Stage::new(job))
    })
}

/// The stage that runs the top level of `compiled`. For a sequence, it then runs the cases itself.
pub fn loaded(run: &Run, compiled: &Stage, growth: u64) -> Arc<Stage> {
    let mut job = run.bare_job(Start::Fork(compiled.server.clone()), None);
    job.limits = run.limits();
    job.limits.memory = job.limits.memory.saturating_add(growth);
    job.request = wire::encode(&[symbol("load"), seed(run), run.case.sequence.is_some().into()]);
    let limits = (job.limits.cpu, job.limits.memory, job.limits.output);
    let key = (Arc::as_ptr(&compiled.server) as usize, limits, run.settings().seed, &run.case.sequence);
    run.attempt.memo.get(key, || Stage::new(job))
}
