//! Running a program under a memory checker, and reading its report.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::files::{self, Tree};
use crate::judge;
use crate::language::{MB, Run, Stop, Tool};
use crate::options::Memcheck;
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Ending, Job, Outcome, Start};

const VALGRIND: Tool = Tool {
    names: &["valgrind"],
    version_args: &["--version"],
    locate_args: &[],
    install: "install valgrind (Debian and Ubuntu: apt install valgrind)",
};

/// Reports go to files in this directory, where a program's own stderr cannot be mistaken for one.
const LOGS: &str = "runtests-memcheck";
/// The exit code after a report.
const REPORTED: i32 = 233;
/// The line that valgrind puts before an error.
const MARKER: &str = "runtests-error";
/// How UndefinedBehaviorSanitizer, which writes only to stderr, begins a report.
const UNDEFINED: &str = "runtime error: ";

/// What a checker needs for itself, which is not charged to the case.
const CHECKER_MEMORY: u64 = 256 * MB;
const VALGRIND_START: Duration = Duration::from_secs(3);
const MAX_LINES: usize = 30;

/// Runs `job` under the test's checker, if it has one. The result is the failure for any report.
pub fn execute(run: &mut Run, job: &mut Job) -> Result<(Outcome, Option<CaseResult>), Stop> {
    let Some(checker) = run.settings().memcheck else { return Ok((run.execute(job)?, None)) };
    let limits = job.limits;
    watch(run, job, checker)?;
    let mut outcome = run.execute(job)?;
    outcome.limits = limits;

    let logs = outcome.files.files.extract_if(.., |path, _| path.starts_with(LOGS));
    let log: String = logs.map(|(_, file)| files::decode(&file.bytes).into_owned()).collect();
    let stderr = files::decode(&outcome.stderr).into_owned();
    let undefined = stderr.rfind(UNDEFINED).filter(|_| outcome.ending == Ending::Exited(REPORTED));
    let report = [MARKER, "ERROR: ", UNDEFINED, "LeakSanitizer has"]
        .iter()
        .find_map(|start| Some(from_line_of(&log, log.find(start)?)))
        .or_else(|| Some(from_line_of(&stderr, undefined?)))
        .map(|report| CaseResult::failed(Reason::MemoryError, message(report)));
    if let Some(at) = undefined {
        let own = &stderr[..stderr.len() - from_line_of(&stderr, at).len()];
        outcome.stderr = own.into();
    }
    Ok((outcome, report))
}

fn watch(run: &Run, job: &mut Job, checker: Memcheck) -> Result<(), Stop> {
    let log = Area::Tmp.path(&format!("{LOGS}/log"));
    job.layers.push((Area::Tmp, Arc::new(Tree { dirs: [PathBuf::from(LOGS)].into(), ..Tree::default() })));
    job.collect.push((Area::Tmp, LOGS.into()));
    job.limits.memory = job.limits.memory.saturating_add(CHECKER_MEMORY);
    match (checker, &mut job.start) {
        (Memcheck::Valgrind, Start::Exec(command)) => {
            let valgrind = run.find_tool(&VALGRIND, None)?;
            let options = format!(
                "-q --vgdb=no --leak-check=full --show-leak-kinds=definite,indirect \
                 --errors-for-leak-kinds=definite,indirect --exit-on-first-error=yes \
                 --error-exitcode={REPORTED} --error-markers={MARKER}"
            );
            let words = [valgrind.command(), format!("--log-file={log}.%p")];
            command.splice(0..0, words.into_iter().chain(options.split(' ').map(String::from)));
            job.exposed.extend(valgrind.exposed.clone());
            job.limits.cpu += VALGRIND_START;
        }
        _ => {
            let shared = format!("exitcode={REPORTED}:log_path='{log}':color=never");
            let address = "detect_leaks=1:allocator_may_return_null=1:quarantine_size_mb=64";
            let ours = [
                ("ASAN_OPTIONS".into(), format!("{shared}:{address}:detect_stack_use_after_return=1")),
                ("UBSAN_OPTIONS".into(), format!("{shared}:print_stacktrace=1")),
            ];
            // A suite's own options, such as detect_leaks=0, come after ours and so win.
            for (name, options) in ours {
                let theirs = run.settings().env.get(&name).map_or("", String::as_str);
                job.env.retain(|(other, _): &(String, _)| *other != name);
                job.env.push((name, format!("{options}:{theirs}")));
            }
        }
    }
    Ok(())
}

fn from_line_of(text: &str, at: usize) -> &str {
    &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..]
}

/// The report without process ids, the shadow map, or frames of the driver and the C runtime.
fn message(report: &str) -> String {
    let without_id = |line| match str::strip_prefix(line, "==").and_then(|rest| rest.split_once("==")) {
        Some((_, rest)) => rest.strip_prefix(' ').unwrap_or(rest),
        None => line,
    };
    let noise =
        [MARKER, "runtests_", "__wrap_main", "__libc_start", " _start ", "(below main)", "Exit program on"];
    let lines: Vec<_> = report
        .lines()
        .map(without_id)
        .take_while(|line| !line.starts_with("Shadow bytes"))
        .filter(|line| !line.trim().is_empty() && !noise.iter().any(|word| line.contains(word)))
        .take(MAX_LINES)
        .collect();
    let text = lines.join("\n");
    judge::excerpt(format!("memory error: {}", text.trim_start_matches("ERROR: ")).as_bytes())
}
