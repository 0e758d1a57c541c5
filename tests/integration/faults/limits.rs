//! Past each limit of docs/limits.md the refusal names it, and takes little memory and time.

use std::ffi::OsStr;
use std::fmt::Write;
use std::process::Command;

use runtests::{files, judge, options, sexp, suite, value};

use super::handin::zip;
use crate::support::{Dir, Ran, dir, finish};

const CAT: (&str, &str) = ("in/options.ss", "(language command) (run cat)");
const PYTHON: (&str, &str) = ("in/options.ss", "(language python) (loadcode a.py)");

/// The binary, with 1 GB of address space and 60 CPU seconds.
fn capped(args: &[&dyn AsRef<OsStr>]) -> Ran {
    let script = "ulimit -v 1048576 && ulimit -t 60 && exec \"$0\" \"$@\"";
    finish(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_runtests")]).args(args))
}

fn marked(suite: &Dir, submission: &Dir) -> Ran {
    capped(&[suite, submission, &"-j1", &"--format=json"])
}

/// A file of 8 GB that takes no room.
fn enormous(dir: &Dir, name: &str) {
    dir.write(name, "");
    std::fs::File::create(dir.join(name)).unwrap().set_len(8 << 30).unwrap();
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inner.into(), close.repeat(depth)].concat()
}

#[test]
fn what_a_suite_writes() {
    let json = |more: &str| format!(r#"[{{"parameters": [], "expected": {more}}}]"#);
    let spelled = |ty: String| json(&format!(r#"[], "expected_type": "{ty}""#));
    let levels = format!("the limit is {} levels", sexp::MAX_NESTING);
    let deep = format!("more than {} deep", value::MAX_WRITTEN_DEPTH);
    let rows = [
        ("options.ss", "(".repeat(1_000_000), levels.clone()),
        ("options.ss", "'#;".repeat(1_000_000), levels),
        ("options.ss", "1 ".repeat(sexp::MAX_EXPRESSIONS + 1), sexp::MAX_EXPRESSIONS.to_string()),
        ("options.ss", "(forbid a)".repeat(options::MAX_FORMS + 1), "too many options".into()),
        ("options.ss", format!("(value 1e{})", "9".repeat(1_000_000)), "a number from 0 to".into()),
        ("cases.ss", format!("(case () {})", nested("(", "", ")", 200)), deep.clone()),
        (
            "cases.ss",
            format!("(case () () (signature () {}))", nested("(list ", "int", ")", 200)),
            deep.clone(),
        ),
        ("cases.json", json(&nested("[", "", "]", 1_000_000)), deep),
        ("cases.json", spelled(nested("list[", "int", "]", 200)), "is not a type".into()),
        ("cases.json", spelled(nested("list[", "int", "]", 100_000)), "at most 2000 characters".into()),
    ];
    for (name, text, limit) in rows {
        let java = ("in/options.ss", "(language java) (loadcode A.java)");
        let ran = capped(&[&"explain", &dir(&[java, (&format!("in/t/{name}"), &text)])]);
        assert!(ran.exits(2).says(&[name, &limit]).stderr.len() < 10_000);
    }
}

#[test]
fn the_size_of_staffs_files() {
    let (text, data) = (format!("{} MB", sexp::MAX_FILE_MB), format!("{} MB", files::MAX_STAFF_MB));
    for (name, code, limit) in [
        ("config.ss", 2, &text),
        ("in/t/options.ss", 2, &text),
        ("in/t/cases.ss", 2, &text),
        ("in/t/cases.json", 2, &text),
        ("provided/data", 2, &data),
        ("in/t/data", 2, &data),
        ("in/t/input", 3, &data),
        ("in/t/output", 3, &data),
    ] {
        let suite =
            dir(&[PYTHON, ("in/t/options.ss", "(files data)"), ("in/t/data", ""), ("in/t/output", "")]);
        enormous(&suite, name);
        marked(&suite, &dir(&[("a.py", "")])).exits(code).says(&["too large", limit]);
    }
}

#[test]
fn the_depth_of_a_hierarchy() {
    let at = |depth| dir(&[CAT, (&format!("in/{}output", "d/".repeat(depth)), "")]);
    marked(&at(suite::MAX_DEPTH), &dir(&[("a", "")])).exits(0);
    marked(&at(suite::MAX_DEPTH + 1), &dir(&[("a", "")])).exits(2).says(&["too deep", "100 levels"]);
}

#[test]
fn links_that_unfold_without_end() {
    for (top, limit) in
        [("provided", files::MAX_STAFF_ENTRIES), ("in", suite::MAX_ENTRIES), ("answers", suite::MAX_ENTRIES)]
    {
        let suite = dir(&[CAT, ("in/t/output", "")]);
        (0..500).for_each(|file| suite.write(&format!("{top}/0/{file}"), ""));
        for level in 1..10 {
            suite.write(&format!("{top}/{level}/a"), "");
            for link in 0..10 {
                let place = suite.join(&format!("{top}/{level}/{link}"));
                std::os::unix::fs::symlink(format!("../{}", level - 1), place).unwrap();
            }
        }
        capped(&[&"explain", &suite]).exits(2).says(&[top, &format!("{limit} entries")]);
    }
}

#[test]
fn patterns_and_expected_output() {
    for (options, lines) in
        [("(compare regex any-order)", judge::MAX_PATTERNS + 1), ("(compare regex)", 400_000)]
    {
        let suite = dir(&[CAT, ("in/t/options.ss", options), ("in/t/output", &"a+\n".repeat(lines))]);
        capped(&[&"explain", &suite]).exits(2).says(&["too long for a pattern"]);
    }
    let long = "a\n".repeat(1000);
    let suite = dir(&[
        CAT,
        ("in/t/options.ss", "(output-limit 0.001)"),
        ("in/t/input", &long),
        ("in/t/output", &long),
    ]);
    marked(&suite, &dir(&[("a", "")])).marks().are(&[("t", "suite")]).says("t", &["raise `output-limit`"]);
}

#[test]
fn a_submission() {
    let suite = dir(&[CAT, ("in/t/output", "")]);
    let names: Vec<_> = (0..=20_000).map(|number| number.to_string()).collect();
    let [large, many, deep] = [(); 3].map(|()| dir(&[]));
    enormous(&large, "data");
    many.write("a.zip", zip(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()));
    deep.write("a.zip", zip(&[(&format!("{}a", "d/".repeat(30_000)), "")]));
    for (submission, limit) in [(large, "128 MB"), (many, "20000 entries"), (deep, "40 folders")] {
        marked(&suite, &submission).exits(1).says(&[limit]);
    }
}

#[test]
fn a_reply() {
    let code = "import os
def solution(descriptor, start, part, thousands):
    os.write(descriptor, b's5;value' + start.encode())
    for _ in range(thousands):
        os.write(descriptor, part.encode() * 1000)
    os._exit(0)
";
    let long = format!(r#"3 "" "{}" 300"#, "x".repeat(1000));
    let fraction = format!(r#"3 "q1/{};" "" 0"#, "7".repeat(100_000));
    let rows = [
        ("deep", r#"3 "" "l1;" 1000"#, "wrong-answer", "more than 500 deep"),
        ("claim", r#"3 "l18446744073709551615;" "n;" 1"#, "runtime-error", "exited during the call"),
        ("fraction", &fraction, "wrong-answer", "too large"),
        ("long", &long, "output-limit", "256 MB for a result"),
        ("message", r#"4 "" "0123456789" 900"#, "output-limit", "8 MB for a message"),
    ];
    let suite = dir(&[PYTHON]);
    for (id, arguments, ..) in rows {
        suite.write(&format!("in/{id}/cases.ss"), format!("(case ({arguments}) 0)"));
    }
    let marks = marked(&suite, &dir(&[("a.py", code)])).marks().are(&rows.map(|row| (row.0, row.2)));
    rows.iter().fold(marks, |marks, row| marks.says(row.0, &[row.3]));
}

#[test]
fn a_class_table() {
    let class = dir(&[
        ("a1/in/options.ss", CAT.1),
        ("a1/in/t/output", ""),
        ("handins/al/a", ""),
        ("handins/bo/a", ""),
    ]);
    let results = class.join("results");
    capped(&[&"class", &class.join("a1"), &class.join("handins"), &"--out", &results, &"-j1"]).exits(0);
    enormous(&class, "results/hand-marks.csv");
    capped(&[&"report", &results, &"--format=csv"]).exits(2).says(&["hand-marks.csv", "64 MB"]);
}

/// A pairing that is quadratic in these would run out of effort, and fail a right answer.
#[test]
fn any_order_pairs_many_lines_that_are_nearly_alike() {
    let lines = |line: &dyn Fn(usize) -> String| {
        (0..20_000).fold(String::new(), |mut text, index| {
            writeln!(text, "{}", line(index)).unwrap();
            text
        })
    };
    let suite = dir(&[CAT, ("in/q/options.ss", "(compare any-order) (tolerance 1e-6)")]).with(&[
        ("in/q/jitter/output", &lines(&|index| format!("0.5 {index}"))),
        ("in/q/jitter/input", &lines(&|index| format!("0.5000000{:05} {index}", index * 7919 % 20_000))),
        ("in/q/one-off/output", &lines(&|_| "1".into())),
        ("in/q/one-off/input", &lines(&|index| if index == 0 { "0" } else { "1.0" }.into())),
    ]);
    let marks = marked(&suite, &dir(&[("a", "")])).marks();
    let marks = marks.are(&[("q/jitter", "passed"), ("q/one-off", "wrong-answer")]);
    marks.says("q/one-off", &["1 line is missing and 1 line is extra"]);
}
