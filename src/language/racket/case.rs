//! Running one case on the right server.

use std::sync::{Arc, Mutex, PoisonError};

use super::blame;
use super::level::Level;
use super::runtime::{Token, seed, symbol};
use super::stage::{self, Report, Stage};
use crate::files;
use crate::judge;
use crate::language::function::Reply;
use crate::language::{Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Ending, Job, Outcome, Server, Start};
use crate::value::wire;

/// A case that has run.
pub struct Ran {
    pub job: Job,
    /// Its result is what the test sent, and is empty unless that came with the token.
    pub outcome: Outcome,
    /// The top-level forms that were passed over.
    pub notes: Vec<String>,
}

/// Compiles the student's code. The error is why it does not compile.
fn compile(run: &mut Run, level: Level) -> Result<(Arc<Stage>, Report), Stop> {
    run.sources()?;
    let compiled = stage::compiled(run, level)?;
    let report = compiled.compile(run)?.clone();
    blame::for_loading(run, level, &report)?;
    Ok((compiled, report))
}

/// Runs `job` with room for what compiling left behind.
pub fn execute(run: &mut Run, job: &mut Job, growth: u64) -> Result<Outcome, Stop> {
    let limits = job.limits;
    job.limits.memory = limits.memory.saturating_add(growth);
    Ok(Outcome { limits, ..run.execute(job)? })
}

/// Runs the student's code as `racket FILE` would.
pub fn run_program(run: &mut Run, level: Level) -> Result<CaseResult, Stop> {
    let (compiled, report) = compile(run, level)?;
    let mut job = run.case_job(Start::Fork(compiled.server.clone()), None)?;
    job.layers.clear();
    let arguments = run.settings().args.clone().unwrap_or_default();
    job.request = wire::encode(&[symbol("program"), seed(run), arguments.into()]);
    let outcome = execute(run, &mut job, report.growth)?;
    let mut result = run.judge_program(&job, &outcome)?;
    // Racket refuses an absurd allocation with an exception, before the limit can strike.
    if result.reason == Some(Reason::RuntimeError)
        && let Some(reply) = Reply::read(&outcome.result).ok().filter(|reply| reply.tag == "memory")
    {
        result.message = judge::excerpt(reply.value.as_str().unwrap_or_default().as_bytes());
        result.reason = Some(Reason::Memory);
    }
    Ok(result)
}

/// A request for the driver's `run-case`, and the token that its reply must start with.
pub fn request(run: &Run, job: &Job, kind: &str, details: &[u8]) -> Result<(Vec<u8>, Token), Stop> {
    let token = Token::new()?;
    let asked = matches!(job.start, Start::Ask(_));
    let input = if asked { files::decode(&job.stdin).into_owned().into() } else { false.into() };
    let header = wire::encode([&symbol("case"), &token.0, &seed(run), &input, &symbol(kind)]);
    Ok(([&header, details].concat(), token))
}

/// Takes the token and the report of the case's own load off the front of a reply.
pub fn open_reply(outcome: &mut Outcome, token: &Token) -> Report {
    token.strip(outcome);
    let mut reader = wire::Reader::new(&outcome.result);
    let report = Report::read(&mut reader);
    outcome.result = if report.is_some() { reader.rest().to_vec() } else { Vec::new() };
    report.unwrap_or_default()
}

/// Loads the student's code and has the driver run a `script` or a `call` with these `details`.
pub fn run_loaded(run: &mut Run, level: Level, kind: &str, details: &[u8]) -> Result<Ran, Stop> {
    let (compiled, Report { mut notes, growth, .. }) = compile(run, level)?;
    let loaded = stage::loaded(run, &compiled, growth);
    let report = loaded.load(run)?;
    let needs_input = report.reads_input && run.case.input.is_some();
    if !needs_input {
        blame::for_loading(run, level, report)?;
    }
    let start = match run.case.sequence {
        Some(_) => Start::Ask(loaded.server.clone()),
        None if needs_input || report.unshared => Start::Fork(compiled.server.clone()),
        None => Start::Fork(loaded.server.clone()),
    };
    if !matches!(&start, Start::Fork(server) if Arc::ptr_eq(server, &compiled.server)) {
        notes.extend(report.notes.iter().cloned());
    }

    let mut job = run.case_job(start, None)?;
    // The server has the same files already, and has recoded some.
    job.layers.clear();
    let token;
    (job.request, token) = request(run, &job, kind, details)?;
    let mut outcome = match &run.case.sequence {
        Some(sequence) => ask(run, sequence, &loaded.server, &mut job, growth)?,
        None => execute(run, &mut job, growth)?,
    };
    let own_load = open_reply(&mut outcome, &token);
    blame::for_loading(run, level, &own_load)?;
    notes.extend(own_load.notes);
    Ok(Ran { job, outcome, notes })
}

/// The cases of a sequence that have finished, and the start of the process that ran them.
#[derive(Default)]
struct History {
    jobs: Vec<Job>,
    process: Option<Arc<Outcome>>,
}

/// Runs the next case of a sequence. If the process that ran the earlier ones is gone, as it is
/// after a timeout, those that finished are run again first, so that a bad case costs only itself.
fn ask(
    run: &mut Run,
    sequence: &str,
    server: &Arc<Server>,
    job: &mut Job,
    growth: u64,
) -> Result<Outcome, Stop> {
    let history: Arc<Mutex<History>> = run.attempt.memo.get(sequence, Arc::default);
    let mut history = history.lock().unwrap_or_else(PoisonError::into_inner);
    let mut process = run.cells.start(server)?;
    if history.process.as_ref().is_some_and(|earlier| !Arc::ptr_eq(earlier, &process)) {
        run.cells.stop(server);
        process = run.cells.start(server)?;
        for earlier in &history.jobs {
            run.execute(&Job { start: job.start.clone(), ..earlier.clone() })?;
        }
    }
    history.process = Some(process);
    let outcome = execute(run, job, growth)?;
    if outcome.ending == Ending::Ready {
        history.jobs.push(job.clone());
    }
    Ok(outcome)
}
