//! A bad suite is refused with the place, the cause and a likely fix.

use std::os::unix::fs::symlink;

use super::CAT;
use crate::support::{dir, refused, runtests};

#[test]
fn every_bad_option_is_reported_in_one_run() {
    let rows = [
        ("\n(valeu 2)", "options.ss:2:2"),
        ("(tiemout 2)", "did you mean `timeout`?"),
        ("(timeout soon)", "not `soon`"),
        ("(timeout 0)", "above 0"),
        ("(memory 1e300)", "not `1e300`"),
        ("(value -1)", "not `-1`"),
        ("(value 1/0)", "division by zero"),
        ("(value 1 2)", "takes one value, but has 2"),
        ("(value 1,5)", "a bare comma"),
        ("(desc “two words”)", "use plain quotes"),
        ("(args –i)", "use a plain hyphen"),
        ("(desc two words)", "text that has spaces"),
        ("(desc 'word)", "a single quote"),
        ("(desc \"open)\n(value 2)", "this string is never closed"),
        ("(desc \"x\"\n(value 2)", "this `(` is never closed"),
        ("(value 2]", "is closed by `]`"),
        ("value 2", "this is not an option"),
        ("(compare toknes)", "did you mean `tokens`?"),
        ("(compare exact lines)", "takes one mode"),
        ("(exit-code 256)", "from 0 to 255"),
        ("(verbosity 2)", "config.ss"),
        ("(language pyhton)", "did you mean `python`?"),
        ("(files inptu)", "did you mean `input`?"),
        ("(files \".\")", "the test itself"),
        ("(output-file \"../x\" input)", "inside the working directory"),
        ("(modules helpr.py)", "did you mean `helper.py`?"),
        ("(diff no-such-checker)", "`no-such-checker` was not found"),
        ("(loadcode ../a.py)", "no file inside a submission"),
        ("(env \"A=B\" 1)", "cannot name a variable"),
        ("(requires t0/x)", "no test or directory `t0/x`"),
        ("(worth 5) (value 0)", "cannot be scaled"),
        ("(manual \"why\") (unit input)", "two kinds of test"),
        ("(\u{1b}c 1)", "\\u{1b}c"),
    ];
    let suite = dir(&[CAT, ("provided/helper.py", ""), ("config.ss", "(timeout 2) (verbosty 1)")]);
    for (index, (options, _)) in rows.iter().enumerate() {
        suite.write(&format!("in/t{index}/options.ss"), options);
        suite.write(&format!("in/t{index}/input"), "");
    }
    let ran = runtests(&[&"explain", &suite]).exits(2).says(&rows.map(|(_, phrase)| phrase));
    ran.says(&["belongs in an options.ss", "did you mean `verbosity`?"]).never_says(&["\u{1b}"]);
}

#[test]
fn bad_files_and_directories() {
    refused(&[CAT], &["no tests"]);
    refused(&[("in/t/input", "")], &["no language"]);
    refused(&[CAT, ("in/t/ouput", "")], &["`t` has nothing to test", "did you mean `output`?"]);
    refused(&[CAT, ("in/options.rkt", ""), ("in/t/input", "")], &["both options.rkt and options.ss"]);
    refused(&[CAT, ("in/t/1.in", ""), ("in/t/1.out", ""), ("in/t/1.ans", "")], &["both 1.ans and 1.out"]);
    refused(&[CAT, ("in/t/options.ss", "(compare regex)"), ("in/t/output", "(a")], &["t/output", "regex"]);
    refused(&[CAT, (&format!("in/{}input", "d/".repeat(110)), "")], &["too deep"]);
    runtests(&[&dir(&[]).join("missing")]).exits(2).says(&["cannot open the assignment"]);
}

#[test]
fn bad_links() {
    let suite = dir(&[CAT, ("in/t/input", ""), ("answers/t.out", "")]);
    for (target, link) in
        [(".", "answers/again"), ("..", "in/t/back"), ("nowhere", "in/t/output"), ("nowhere", "in/t/.#input")]
    {
        symlink(target, suite.join(link)).unwrap();
    }
    runtests(&[&suite])
        .exits(2)
        .says(&["makes a loop", "answers/again", "t/back", "cannot follow", "t/output"])
        .never_says(&[".#"]);
}

#[test]
fn requires_cannot_go_round() {
    let suite =
        [CAT, ("in/input", ""), ("in/a/options.ss", "(requires b)"), ("in/b/t/options.ss", "(requires a)")];
    refused(&suite, &["a waits for b/t waits for a"]);
    refused(&[CAT, ("in/a/input", ""), ("in/a/options.ss", "(requires a)")], &["cycle"]);
    refused(
        &[CAT, ("in/q/a/input", ""), ("in/q/b/input", ""), ("in/q/b/options.ss", "(requires a)")],
        &["did you mean `q/a`?"],
    );
}

#[test]
fn an_inherited_mistake_is_reported_once() {
    let suite =
        dir(&[CAT, ("in/q/options.ss", "(requires nope)"), ("in/q/a/input", ""), ("in/q/b/input", "")]);
    assert_eq!(runtests(&[&suite]).exits(2).stderr.matches("error").count(), 1);
}

#[test]
fn only_mistakes_that_bear_on_a_part_block_it() {
    let suite = dir(&[CAT, ("in/good/input", ""), ("in/bad/input", ""), ("in/bad/options.ss", "(valeu 2)")]);
    runtests(&[&"explain", &suite.join("in/good")]).exits(0);
    runtests(&[&"explain", &suite, &"--filter=g*"]).exits(0);
    for related in [
        ("in/good/options.ss", "(requires bad)"),
        ("in/options.ss", "(language command) (run cat) (worth 9)"),
    ] {
        suite.write("in/good/options.ss", "");
        suite.write(related.0, related.1);
        runtests(&[&"explain", &suite.join("in/good")]).exits(2).says(&["valeu"]);
    }
}
