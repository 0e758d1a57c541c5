//! Calling a custom language's `run-test` in the sandbox, and reading its answer.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::SHARED;
use super::steps::{self, Step, absolute, text};
use crate::files::{self, File, Tree};
use crate::judge;
use crate::language::racket::Stage;
use crate::language::racket::runtime::{self, Token};
use crate::language::{Run, Stop};
use crate::mark;
use crate::record::{CaseResult, Reason, Status};
use crate::sandbox::{Area, Ending, Outcome, Owner, Server, Start};
use crate::sexp;
use crate::value::{Value, wire};

/// Where one of staff's files is in [`Area::Test`]. Keeping its whole path keeps relative ones working.
fn mirrored(path: &Path) -> PathBuf {
    absolute(path).components().skip(1).collect()
}

/// The language's directory, and the files outside it that it requires.
fn language_files(file: &Path, required: &[PathBuf]) -> io::Result<Tree> {
    let (mut tree, dir) = (Tree::default(), file.parent().unwrap_or(file));
    tree.add_staff_path(dir, &mirrored(dir))?;
    // Racket tells a stale .zo by its time stamp, which a copy does not keep.
    tree.files.retain(|path, _| path.extension().is_none_or(|end| end != "zo"));
    for path in required {
        tree.insert(mirrored(path), File::read(path)?);
    }
    Ok(tree)
}

/// The files of one directory of the hierarchy, without its subdirectories.
fn directory_files(dir: &Path) -> io::Result<Tree> {
    let mut tree = Tree::default();
    tree.dirs.insert(mirrored(dir));
    for entry in dir.read_dir().map_err(|error| files::naming(dir, error))? {
        let path = entry?.path();
        if path.is_file() {
            tree.insert(mirrored(&path), File::read(&path)?);
        }
    }
    Ok(tree)
}

fn server(run: &mut Run, file: &Path, required: &[PathBuf]) -> Result<Arc<Server>, Stop> {
    let needs = &run.settings().needs;
    let stage = run.shared.get((file, run.bare_key(), needs), || {
        let sources = [&SHARED[..], &[("main.rkt", include_str!("driver/main.rkt"))]].concat();
        let arguments = [Area::Test.dir(), text(&absolute(file))].into_iter().chain(needs.clone()).collect();
        let mut job = runtime::job(run, &sources, arguments)?;
        job.owner = Owner::Staff;
        job.layers.push((Area::Test, Arc::new(language_files(file, required)?)));
        Ok::<_, Stop>(Stage::new(job))
    })?;
    stage.runtime(run, &file.display().to_string())
}

/// Runs one case of the language that `file` defines.
pub fn run_test(run: &mut Run, file: &Path, required: &[PathBuf]) -> Result<CaseResult, Stop> {
    let server = server(run, file, required)?;
    let mut job = run.case_job(Start::Fork(server), None)?;
    let chain = run.state.get::<Arc<Step>>().map(|step| step.chain()).unwrap_or_default();
    for steps in chain.chunk_by(|a, b| a.dir == b.dir) {
        let dir = &steps[0].dir;
        let read = || Ok::<_, Stop>(Arc::new(directory_files(dir)?));
        job.layers.push((Area::Test, run.shared.get(("custom", dir), read)?));
    }
    let token = Token::new()?;
    let calls = Value::List(chain.iter().map(|step| step.request.clone()).collect());
    job.request = wire::encode([&token.0, &runtime::seed(run), &calls, &steps::settings(run.state)]);

    let mut outcome = run.execute(&job)?;
    token.strip(&mut outcome);
    // What `cond-print` let through is a diagnostic, and is no part of the record.
    for line in files::decode(&outcome.message).lines() {
        let _ = io::Write::write_all(&mut io::stderr(), format!("{}\n", sexp::printable(line)).as_bytes());
    }
    let result = answer(&outcome, file);
    if result.status != Status::Deferred {
        return run.judge_also_output(result, &job, &outcome);
    }
    let mut judged = run.judge_output(&outcome)?;
    if judged.status == Status::Deferred && !result.message.is_empty() {
        judged.message = result.message;
    }
    Ok(run.with_output(judged, &job, &outcome))
}

fn answer(outcome: &Outcome, file: &Path) -> CaseResult {
    let broken = |what: &str| CaseResult::failed(Reason::Suite, format!("{}: {what}", file.display()));
    match (judge::ending(outcome, None), wire::decode(&outcome.result).as_deref()) {
        // The limits are there for the student's code, which `run-test` runs.
        (Some(failure), _) if matches!(outcome.ending, Ending::Overran(_)) => failure,
        (Some(failure), _) => broken(&format!("run-test did not finish: {}", failure.message)),
        (None, Ok([Value::String(mark), Value::String(status)])) => {
            let status = judge::excerpt(status.as_bytes());
            match mark::parse_percent(mark) {
                Some(percent) => CaseResult::earning(percent, status),
                None if mark == "defer" => CaseResult::deferred(status),
                None => broken(&status),
            }
        }
        (None, _) => broken("run-test made Racket exit before it returned"),
    }
}
