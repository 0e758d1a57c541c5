//! The commands for those who write a suite.

mod answers;
mod package;
mod starting;
mod verify;

use crate::support::{Dir, dir};

const RIGHT: &str = "read n; echo $((2 * n))";
/// Right only for 2.
const ADDS: &str = "read n; echo $((2 + n))";

/// Two tests without their expected output, and the solution, in a language that is always there.
fn unanswered() -> Dir {
    dir(&[
        ("in/options.ss", "(language command) (loadcode a.sh) (run sh a.sh) (timeout 5)"),
        ("in/q1/t/input", "2\n"),
        ("in/q2/t/input", "3\n"),
        ("solution/a.sh", RIGHT),
    ])
}

fn doubling() -> Dir {
    unanswered().with(&[("in/q1/t/output", "4\n"), ("in/q2/t/output", "6\n")])
}
