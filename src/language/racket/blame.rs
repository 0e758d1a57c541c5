//! Telling the suite's faults from the student's.
//!
//! A student's code can fake any failure in its own process. So a failure is the suite's only if it
//! also happens in a process that holds nothing of the student's.

use std::path::{Path, PathBuf};

use super::case::{execute, open_reply, request};
use super::level::Level;
use super::stage::{self, Report, unanswered};
use crate::language::function::Reply;
use crate::language::{Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::sandbox::Start;
use crate::value::wire;

/// What is wrong with loading `modules` and then with `text`, the named `part` of a script.
fn probe(
    run: &mut Run,
    level: Level,
    modules: &[PathBuf],
    part: &str,
    text: &str,
) -> Result<Option<CaseResult>, Stop> {
    let alone = stage::compiled_alone(run, level, modules)?;
    let mut job = run.bare_job(Start::Fork(alone.server.clone()), None);
    job.limits = run.limits();
    let key = (std::sync::Arc::as_ptr(&alone) as usize, part, text, job.limits.cpu, job.limits.memory);
    run.shared.get(key, || {
        let own_failure = |report: &Report| report.failure.clone().filter(|_| !report.wants_file);
        let compiled = alone.compile(run)?;
        if compiled.failure.is_some() {
            return Ok(own_failure(compiled));
        }
        let token;
        (job.request, token) = request(run, &job, "probe", &wire::encode(&[part.into(), text.into()]))?;
        let mut outcome = execute(run, &mut job, compiled.growth)?;
        let loaded = open_reply(&mut outcome, &token);
        Ok(match Reply::read(&outcome.result) {
            _ if loaded.failure.is_some() => own_failure(&loaded),
            Ok(reply) if reply.tag == "fine" => None,
            Ok(reply) => {
                Some(CaseResult::failed(Reason::RuntimeError, reply.value.as_str().unwrap_or_default()))
            }
            Err(_) => Some(unanswered(&outcome)),
        })
    })
}

/// Stops the case if the report has a failure, which is the suite's if a provided file fails by itself.
pub fn for_loading(run: &mut Run, level: Level, report: &Report) -> Result<(), Stop> {
    let Some(failure) = &report.failure else { return Ok(()) };
    let mut modules = run.settings().modules.clone();
    // Only a Racket file that staff provide can be a suspect, whatever the report says.
    let is_module = |file: &&String| {
        let is_racket = Path::new(file).extension().is_some_and(|end| end == "rkt" || end == "ss");
        is_racket && run.state.assignment.provided.get(file).is_some()
    };
    modules.extend(report.culprit.iter().filter(is_module).map(PathBuf::from));
    if !modules.is_empty()
        && let Some(found) = probe(run, level, &modules, "expected", "0")?
    {
        return Err(Stop::new(Reason::Suite, format!("a provided module is broken: {}", found.message)));
    }
    Err(CaseResult { notes: report.notes.clone(), ..failure.clone() }.into())
}

/// `failure`, which came of evaluating `text`, the named `part` of the script in `file`; or the
/// suite's error if that part is broken by itself.
pub fn for_part(
    run: &mut Run,
    level: Level,
    file: &Path,
    [part, text]: [&str; 2],
    failure: CaseResult,
) -> Result<CaseResult, Stop> {
    let found = probe(run, level, &run.settings().modules, part, text)?;
    // An `expected` may rely on what `result` did, so only the very same failure counts.
    let same = |found: &CaseResult| {
        part != "expected"
            || found.message == failure.message
            || (found.limit.is_some() && failure.limit.is_some())
    };
    Ok(match found.filter(same) {
        Some(found) => CaseResult::failed(
            Reason::Suite,
            format!("{}: `{part}` is broken: {}", file.display(), found.message),
        ),
        None => failure,
    })
}
