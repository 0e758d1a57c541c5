//! Which tests and cases a hierarchy makes, and what they are given.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use runtests::options::Kind;
use runtests::suite::Plan;

use super::{CAT, plan};
use crate::support::{command, dir, finish, mark, mark_paths, runtests};

fn ids(plan: &Plan) -> Vec<&str> {
    plan.tests.iter().map(|test| test.info.id.as_str()).collect()
}

#[test]
fn order_is_natural_links_are_followed_and_litter_is_not() {
    let names = [
        "t10/input",
        "t2/input",
        ".git/input",
        "__MACOSX/t2/input",
        "t2/__pycache__/x",
        "t2/input~",
        "t2.bak/input",
    ];
    let suite = dir(&[CAT, ("elsewhere/input", "")]);
    names.iter().for_each(|name| suite.write(&format!("in/{name}"), ""));
    symlink("../elsewhere", suite.join("in/t3")).unwrap();
    let all = plan(suite.path());
    assert_eq!((ids(&all), all.ignored.len()), (vec!["t2", "t3", "t10"], 0));
    assert_eq!(ids(&plan(&suite.join("in/t3"))), ["t3"]);
}

#[test]
fn cases_merge_by_name_down_the_hierarchy() {
    let files = [
        "in/q/10.in",
        "in/q/10.out",
        "in/q/2.in",
        "in/q/2.ans",
        "in/q/more/2.out",
        "in/q/more/3.in",
        "in/q/more/stray.out",
        "in/q/plain/input",
        "answers/q/more/3.out",
    ];
    let suite = dir(&[CAT]).with(&files.map(|name| (name, "")));
    let all = plan(suite.path());
    let short = |path: &Option<PathBuf>| {
        path.as_ref().map(|path| path.strip_prefix(suite.path()).unwrap().display().to_string())
    };
    let cases: Vec<_> = (all.tests.iter().flat_map(|test| &test.cases))
        .map(|case| [case.name.clone(), short(&case.input).unwrap(), short(&case.output).unwrap_or_default()])
        .collect();
    let wanted = [
        ["2", "in/q/2.in", "in/q/more/2.out"],
        ["3", "in/q/more/3.in", "answers/q/more/3.out"],
        ["10", "in/q/10.in", "in/q/10.out"],
        ["1", "in/q/plain/input", ""],
    ];
    assert_eq!(cases, wanted);
    assert_eq!(all.ignored, [suite.join("in/q/more/stray.out")]);
}

#[test]
fn what_options_name_is_neither_a_case_nor_a_test() {
    let suite = dir(&[
        CAT,
        ("in/data/table.txt", "table\n"),
        (
            "in/t/options.ss",
            "(files ../data words.in) (output-file copy want/copy) (run sh -c \"cp words.in copy; cat data/*\")",
        ),
        ("in/t/words.in", "words\n"),
        ("in/t/want/copy", "words\n"),
        ("in/t/output", "table\n"),
    ]);
    let marks = mark_paths(&suite, &dir(&[("a", "")])).are(&[("t", "passed")]);
    assert_eq!(marks.test("t")["cases"].as_array().unwrap().len(), 1);
}

#[test]
fn some_options_add_up_and_others_replace() {
    let suite = dir(&[
        (
            "in/options.ss",
            "(language python) (loadcode a.py) (forbid sum max) (files x) (output-file a x) (output-file b x) (diff cmp)",
        ),
        ("in/x", ""),
        ("in/keeps/input", ""),
        (
            "in/own/options.ss",
            "(forbid min) (allow sum) (files ../x) (output-file c ../x) (compare exact) (args 007 -i 1.50 |a b|)",
        ),
    ]);
    let all = plan(suite.path());
    let [keeps, own] = [0, 1].map(|index| &all.tests[index].state.settings);
    assert_eq!((keeps.output_files.len(), keeps.diff.is_some()), (2, true));
    assert_eq!((own.output_files.len(), own.diff.is_some(), own.files.len()), (1, false, 2));
    assert_eq!(own.forbid, ["max", "min"]);
    assert_eq!(own.args.as_ref().unwrap(), &["007", "-i", "1.50", "a b"]);
}

#[test]
fn one_cases_file_serves_a_directory_for_each_language() {
    let suite = dir(&[
        ("in/options.ss", "(language python) (function f) (signature (int) int)"),
        ("in/cases.ss", "(case (1) 1) (case (2) 2)"),
        ("in/c/options.ss", "(language c) (loadcode a.c)"),
        ("in/python/options.ss", "(loadcode a.py)"),
        ("in/style/options.ss", "(manual \"Is it tidy?\")"),
    ]);
    let kinds: Vec<_> =
        plan(suite.path()).tests.iter().map(|test| (test.state.kind, test.cases.len())).collect();
    assert_eq!(kinds, [(Kind::Function, 2), (Kind::Function, 2), (Kind::Manual, 1)]);
}

#[test]
fn a_part_keeps_its_ids_values_and_prerequisites() {
    let suite = dir(&[
        ("in/options.ss", "(language command) (run cat) (worth 12)"),
        ("in/input", "1"),
        ("in/q1/t/output", "2"),
        ("in/q2/options.ss", "(requires q1/)"),
        ("in/q2/t/output", "1"),
        ("in/q3/options.ss", "(requires q3/basic) (value 2)"),
        ("in/q3/basic/output", "1"),
        ("in/q3/harder/output", "1"),
    ]);
    let student = dir(&[("a", "")]);
    assert_eq!(plan(suite.path()).tests.iter().map(|test| test.stage).collect::<Vec<_>>(), [0, 1, 0, 1]);
    mark_paths(&suite.join("in/q2"), &student).are(&[("q2/t", "skipped")]).total(0.0, 2.0);
    runtests(&[&suite, &student, &"--format=json", &"--filter=*/har*"])
        .marks()
        .are(&[("q3/harder", "passed")])
        .total(4.0, 4.0);
    runtests(&[&suite, &student, &"--filter=q3/basci"]).exits(2).says(&["no test matches", "`q3/basic`"]);
    for (here, part) in [("in/q3/basic", "."), ("in/q1", "../q3/basic/"), ("in", "q3/basic")] {
        let ran = finish(command(&[&part, &student, &"--format=json"]).current_dir(suite.join(here)));
        ran.marks().are(&[("q3/basic", "passed")]).total(4.0, 4.0);
    }
}

#[test]
fn a_hierarchy_needs_no_in_and_no_subdirectory() {
    let files = [("options.ss", CAT.1), ("q/t/input", ""), ("solution/a", ""), ("provided/b", "")];
    let course = dir(&[]);
    files.iter().for_each(|(name, text)| course.write(&format!("in/a1/{name}"), text));
    for part in ["in/a1", "in/a1/q/t"] {
        assert_eq!(ids(&plan(&course.path().join(Path::new(part)))), ["q/t"]);
    }
    mark(&[CAT, ("in/input", "1"), ("in/output", "1")], &[("a", "")]).are(&[(".", "passed")]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "; marks\n(value 1/2)\n(desc \"two\nlines é\")\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16,
    ] {
        let suite = dir(&[CAT, ("in/t/input", "")]);
        suite.write("in/t/options.rkt", saved);
        let info = plan(suite.path()).tests.remove(0).info;
        assert_eq!((info.desc.as_str(), info.value.to_string().as_str()), ("two\nlines é", "1/2"));
    }
}

#[test]
fn staff_programs_see_the_state_table() {
    let script = "#!/bin/sh\necho \"$timeout|$build_timeout|$output_limit|$desc|$args|$language\" >&4\n\
        [ -f \"$submitdir/a\" ] && [ -f \"$testdir/key\" ] && [ -d \"$tmpdir\" ] && [ -n \"$student$assign\" ] && echo 100 >&3";
    let options = "(language external) (build-timeout 7) (desc \"a b\") (args 007 x)";
    mark(&[("in/options.ss", options), ("in/t/test.exe", script), ("in/t/key", "")], &[("a", "")])
        .are(&[("t", "passed")])
        .says("t", &["60|7|8|a b|007 x|external"]);
}
