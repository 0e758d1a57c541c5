//! How a job ended, in words for a first-year student.

use crate::record::{CaseResult, Reason};
use crate::sandbox::{
    Ending, Limit, MAX_MESSAGE, MAX_PROCESSES, MAX_RESULT, Outcome, SCRATCH_BYTES, SCRATCH_ENTRIES,
};

/// The failure that a job's ending amounts to: an overrun, a signal explained in words, or an exit
/// code other than `exit_code` (none accepts any). A program that could not be started is ours.
pub fn ending(outcome: &Outcome, exit_code: Option<i32>) -> Option<CaseResult> {
    let message = match &outcome.ending {
        Ending::Ready => return None,
        Ending::Exited(code) => match exit_code.filter(|wanted| wanted != code)? {
            0 => format!("the program ended with an error (exit code {code})"),
            wanted => format!("the program ended with exit code {code}, but it should end with {wanted}"),
        },
        Ending::Signalled(signal) => signalled(*signal),
        Ending::Overran(limit) => return Some(overran(*limit, outcome)),
        Ending::NotStarted(why) => {
            return Some(CaseResult::failed(Reason::System, format!("the program could not start: {why}")));
        }
    };
    Some(CaseResult::failed(Reason::RuntimeError, message))
}

fn overran(limit: Limit, outcome: &Outcome) -> CaseResult {
    let limits = &outcome.limits;
    let rounded = |amount: f64| (amount * 1000.0).round() / 1000.0;
    let megabytes = |bytes: u64| rounded(bytes as f64 / f64::from(1 << 20));
    let (cpu, elapsed) = (rounded(limits.cpu.as_secs_f64()), rounded(3.0 * limits.cpu.as_secs_f64()));
    let (name, reason, what, advice) = match limit {
        Limit::Cpu => (
            "cpu",
            Reason::Timeout,
            format!("timed out after {cpu} s of CPU time"),
            "look for a loop or a recursion that never ends, or for a faster method",
        ),
        Limit::Elapsed => (
            "elapsed",
            Reason::Timeout,
            format!("timed out after {elapsed} s, mostly spent waiting"),
            "look for a sleep, or a wait for something that never comes",
        ),
        Limit::Memory => (
            "memory",
            Reason::Memory,
            format!("used more than {} MB of memory", megabytes(limits.memory)),
            "look for data that keeps growing, or a recursion that never ends",
        ),
        Limit::Output if (outcome.stdout.len() + outcome.stderr.len()) as u64 <= limits.output => (
            "output",
            Reason::OutputLimit,
            format!(
                "sent back too much: the limit is {} MB for a result, and {} MB for a message",
                MAX_RESULT >> 20,
                MAX_MESSAGE >> 20
            ),
            "look for data that keeps growing",
        ),
        Limit::Output => (
            "output",
            Reason::OutputLimit,
            format!("printed more than {} MB", megabytes(limits.output)),
            "look for a print inside a loop that never ends",
        ),
        Limit::Scratch => (
            "scratch",
            Reason::OutputLimit,
            format!(
                "filled its scratch space, which holds {} MB or {SCRATCH_ENTRIES} files",
                megabytes(SCRATCH_BYTES)
            ),
            "look for a loop that keeps writing to a file, or keeps making new ones",
        ),
        Limit::Processes => (
            "processes",
            Reason::RuntimeError,
            format!("started too many processes or threads: the limit is {MAX_PROCESSES}"),
            "look for a loop that keeps starting them",
        ),
    };
    CaseResult { limit: Some(name.into()), ..CaseResult::failed(reason, format!("{what}\n{advice}")) }
}

fn signalled(signal: i32) -> String {
    let what = match signal {
        libc::SIGSEGV => {
            "crashed with a segmentation fault (SIGSEGV): it used memory that is not its own, as a bad \
             pointer, an index out of range or an endless recursion does"
        }
        libc::SIGBUS => "crashed with a bus error (SIGBUS): it used a bad pointer",
        libc::SIGFPE => "crashed with an arithmetic error (SIGFPE), most likely an integer division by zero",
        libc::SIGABRT => {
            "aborted (SIGABRT), as it does after a failed assertion, an uncaught exception or a bad free"
        }
        libc::SIGILL | libc::SIGTRAP => {
            "crashed on an illegal instruction (SIGILL or SIGTRAP), as when a function ends without \
             returning its value"
        }
        libc::SIGPIPE => "wrote to a pipe that nothing was reading (SIGPIPE)",
        libc::SIGSYS => "made a system call that is not allowed (SIGSYS)",
        libc::SIGALRM => "was ended by an alarm that it had set (SIGALRM)",
        libc::SIGKILL => "was killed (SIGKILL)",
        libc::SIGTERM => "was told to stop (SIGTERM)",
        libc::SIGINT => "was interrupted (SIGINT)",
        _ => return format!("the program was ended by signal {signal}"),
    };
    format!("the program {what}")
}
