//! The report for a terminal.

use std::path::Path;
use std::process::Command;

use super::{echoing, mixed, report};
use crate::support::finish;

#[test]
fn each_verbosity_adds_to_the_last() {
    let place = mixed();
    assert_eq!(report(&place, &["-q"]).stdout, "Total 1/5\nNot final: 1 test deferred to a person.\n");
    report(&place, &[])
        .says(&[
            "q1  Tables",
            "✗ q1/wrong  a # sign",
            "line 2 differs",
            "- the·3\n      + the··3",
            "hint: count the spaces",
        ])
        .says(&["again: runtests a1/in/q1/wrong sub", "because q1 did not", "?/1", "Clear names?"])
        .never_says(&["q1/right"]);
    report(&place, &["-v"]).says(&["✓ q1/right"]).never_says(&["time:"]);
    report(&place, &["-vv"]).says(&["stdout:\n      | 4", "time:"]).never_says(&["handled by"]);
    report(&place, &["-vvv"]).says(&["handled by", "ran: "]);
    report(&place, &["--color=always"]).says(&["\x1b[31m"]);
}

#[test]
fn invisible_differences_are_drawn() {
    let place = echoing(&[
        ("a1/in/space/input", "a\u{a0}b\u{200b}\n"),
        ("a1/in/space/output", "a b\n"),
        ("a1/in/accent/input", "e\u{301}\n"),
        ("a1/in/accent/output", "\u{e9}\n"),
        ("a1/in/end/options.ss", "(compare exact)"),
        ("a1/in/end/input", "c\t\r\nd \n"),
        ("a1/in/end/output", "c\nd\n"),
    ]);
    report(&place, &[]).says(&[r"+ a\u{a0}b\u{200b}", r"- \u{e9}", r"+ e\u{301}", r"+ c\t\r", "+ d·"]);
}

#[test]
fn a_shared_fault_is_shown_once() {
    let place = echoing(&[
        ("a1/in/options.ss", "(language command) (build sh -c \"echo no-such-thing >&2; exit 1\") (run cat)"),
        ("a1/in/q/1.in", ""),
        ("a1/in/q/2.in", ""),
        ("a1/in/q/a/options.ss", ""),
        ("a1/in/q/b/options.ss", ""),
    ]);
    for format in ["text", "marksheet", "html"] {
        let ran = report(&place, &["--format", format]).says(&["the same problem as"]);
        assert_eq!(ran.stdout.matches("no-such-thing").count(), 1, "{}", ran.stdout);
    }
}

#[test]
fn the_command_to_run_a_test_again_works() {
    let nested = echoing(&[("a1/in/it's $HOME/[a]/output", "x"), ("a1/in/other/output", "")]);
    let flat = crate::support::dir(&[
        ("a1/options.ss", "(language command) (run cat)"),
        ("a1/it's $HOME/[a]/output", "x"),
        ("a1/other/output", ""),
        ("sub/a", ""),
    ]);
    let bin = Path::new(env!("CARGO_BIN_EXE_runtests")).parent().unwrap().display();
    for place in [nested, flat] {
        let shown = report(&place, &[]).stdout;
        let again = shown.lines().find_map(|line| line.trim().strip_prefix("again: ")).unwrap();
        let path = format!("{bin}:{}", std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{again} --format json")]).env("PATH", path).current_dir(place.path());
        finish(&mut shell).marks().are(&[("it's $HOME/[a]", "failed")]);
    }
}
