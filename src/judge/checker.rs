//! Staff's programs that give a mark: `diff` checkers, and the answer on descriptors 3 and 4.

use std::path::Path;
use std::sync::Arc;

use super::ending::ending;
use super::excerpt::{clip, excerpt};
use crate::files::{self, File, Tree};
use crate::mark;
use crate::options::Checker;
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Cells, Ending, Job, Limit, Outcome, Start};

/// Reads a staff program's answer: one percentage or `defer` on descriptor 3, and a message on 4.
/// No mark, several, or one out of range is an error that names `program`.
pub fn reported_mark(outcome: &Outcome, program: &str) -> CaseResult {
    if let Some(failure) = ending(outcome, None) {
        return broken(outcome, format!("{program} did not finish: {}", failure.message));
    }
    let answer = files::decode(&outcome.result);
    let mut words = answer.split_whitespace();
    let message = excerpt(outcome.message.trim_ascii_end());
    let wrote = match (words.next(), words.next()) {
        (Some("defer"), None) => return CaseResult::deferred(message),
        (Some(word), None) => match mark::parse_percent(word) {
            Some(percent) => return CaseResult::earning(percent, message),
            None => format!("`{}`", clip(word, 40)),
        },
        (Some(first), Some(second)) => {
            format!("more than one mark (`{}`, then `{}`)", clip(first, 40), clip(second, 40))
        }
        (None, _) => "no mark".into(),
    };
    let wanted = "it must write one percentage from 0 to 100, or `defer`";
    broken(outcome, format!("{program} wrote {wrote} to descriptor 3; {wanted}"))
}

fn broken(outcome: &Outcome, what: String) -> CaseResult {
    CaseResult::failed(Reason::Suite, format!("{what}\n{}", excerpt(&outcome.stderr)).trim_end())
}

/// Has `checker` compare the two outputs.
pub(super) fn run(
    checker: &Checker,
    mut job: Job,
    actual: &[u8],
    expected: &[u8],
    cells: &mut Cells,
) -> CaseResult {
    let name = checker.program.file_name().unwrap_or_default().to_string_lossy();
    let mut tree = Tree::from_iter([("actual", File::new(actual)), ("expected", File::new(expected))]);
    let program = if checker.in_suite {
        // Provided modules go beside it, which is where a script looks for them.
        let beside = job.layers.iter().flat_map(|(_, layer)| &layer.files).filter(|(path, _)| {
            path.extension()
                .is_some_and(|extension| Some(extension) == checker.program.extension() || extension == "py")
        });
        tree.files.extend(beside.map(|(path, file)| (Path::new("checker").join(path), file.clone())));
        let path = format!("checker/{name}");
        match File::read(&checker.program) {
            Ok(program) => tree.insert(&path, program.into_script()),
            Err(error) => return CaseResult::failed(Reason::Suite, error.to_string()),
        }
        Area::Test.path(&path)
    } else if let Start::Exec(found) = &job.start
        && let [real] = &found[..]
    {
        real.clone()
    } else {
        job.exposed.extend(checker.program.is_absolute().then(|| checker.program.clone()));
        checker.program.to_string_lossy().into_owned()
    };
    let compared = ["actual", "expected"].map(|name| Area::Test.path(name));
    job.start = Start::Exec([program].into_iter().chain(checker.args.clone()).chain(compared).collect());
    job.layers.extend([(Area::Work, checker.files.clone()), (Area::Test, Arc::new(tree))]);
    // `diff` repeats both files with a prefix on each line, and a long wrong answer is no error.
    job.limits.output += 4 * (actual.len() + expected.len()) as u64;
    match cells.run(&job) {
        Ok(outcome) => verdict(&outcome, checker, &format!("the checker {name}")),
        Err(fault) => CaseResult::failed(Reason::System, fault.0),
    }
}

fn verdict(outcome: &Outcome, checker: &Checker, name: &str) -> CaseResult {
    let answered = !outcome.result.trim_ascii().is_empty();
    let crashed = outcome.ending == Ending::Exited(1) && !outcome.stderr.trim_ascii().is_empty();
    let rejected = || {
        let message = match excerpt(outcome.message.trim_ascii_end()) {
            message if message.is_empty() => {
                format!("{name} did not accept the output\n{}", excerpt(&outcome.stdout))
            }
            message => message,
        };
        CaseResult::failed(Reason::WrongAnswer, message.trim_end())
    };
    match outcome.ending {
        _ if crashed => broken(outcome, format!("{name} crashed")),
        _ if answered => reported_mark(outcome, name),
        Ending::Exited(0) => CaseResult::earning(mark::full(), excerpt(outcome.message.trim_ascii_end())),
        Ending::Exited(1) => rejected(),
        // A system's comparing tool has that much to say only of files that differ.
        Ending::Overran(Limit::Output) if !checker.in_suite => rejected(),
        Ending::Exited(code) => {
            broken(outcome, format!("{name} gave no mark and exited with code {code}, not 0 or 1"))
        }
        _ => reported_mark(outcome, name),
    }
}
