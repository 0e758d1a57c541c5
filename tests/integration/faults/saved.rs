//! A suite's files as people save and type them give the clean file's marks, or name the cause.

use super::handin::{ansi, utf16};
use crate::support::{dir, mark, mark_paths, refused, runtests};

const GREET: (&str, &str) = ("a.sh", "while read -r name; do echo \"Hello, $name!\"; done");
const SHELL: (&str, &str) = ("in/options.ss", "(language command) (run sh a.sh)");

fn savings(text: &str) -> [Vec<u8>; 5] {
    let crlf = text.replace('\n', "\r\n");
    [
        text.into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{crlf}").into(),
        utf16(&crlf),
        crlf.into(),
    ]
}

#[test]
fn input_and_expected_output_however_they_were_saved() {
    let suite =
        dir(&[SHELL, ("in/checker/options.ss", "(diff cmp)"), ("in/regex/options.ss", "(compare regex)")]);
    let greetings = "Hello, Zoë!\nHello, José!\n";
    let outputs = savings(greetings).into_iter().chain([ansi(greetings)]);
    for (index, (input, output)) in savings("Zoë\nJosé\n").iter().cycle().zip(outputs).enumerate() {
        for way in ["lines", "checker", "regex"] {
            suite.write(&format!("in/{way}/{index}/input"), input);
            suite.write(&format!("in/{way}/{index}/output"), &output);
        }
    }
    mark_paths(&suite, &dir(&[GREET])).total(18.0, 18.0);
    mark_paths(&suite, &dir(&[("a.sh", "echo Hello, Zoé!; echo Hello, José!")])).total(0.0, 18.0);
}

#[test]
fn input_that_is_about_its_bytes_keeps_them() {
    let suite = dir(&[("in/options.ss", "(language command) (run wc -c)"), ("in/output", "5\n")]).with(&[
        ("in/exact/options.ss", "(compare exact)"),
        ("in/exact/input", "abc\r\n"),
        ("in/mixed/input", "a\r\nb\n"),
        ("in/binary/input", "a\0c\r\n"),
        ("in/unended/input", "a\r\nbcd"),
    ]);
    mark_paths(&suite, &dir(&[("a", "")])).total(4.0, 4.0);
}

#[test]
fn a_failure_names_the_saving_that_may_have_caused_it() {
    let suite = dir(&[SHELL, ("in/input", "Al\n"), ("in/output", "Hello, Zoë!\n")])
        .with(&[("in/exact/options.ss", "(compare exact)"), ("in/exact/output", "Hello, Al!\r\n")]);
    suite.write("in/ansi/input", ansi("Zoë\n"));
    let marks = mark_paths(&suite, &dir(&[GREET])).says("exact", &["the expected file has carriage returns"]);
    assert_eq!(marks.test("ansi")["cases"][0]["notes"][0], "the input file is not UTF-8 text");
}

#[test]
fn another_encoding_is_refused_unless_it_is_only_in_comments() {
    let suite = dir(&[("in/options.ss", "(language python) (loadcode a.py)")]);
    suite.write("in/t/cases.ss", ansi("; réglages\n(case () \"e\")"));
    runtests(&[&"explain", &suite]).exits(0);
    suite.write("in/t/cases.ss", ansi("; réglages\n(case () \"é\")"));
    suite.write("in/u/options.ss", ansi("(args “a”)"));
    runtests(&[&"explain", &suite]).exits(2).says(&["not UTF-8", "cases.ss:2:10", "u/options.ss:1:7"]);
}

#[test]
fn a_bare_atom_keeps_a_backslash_that_quotes_nothing() {
    let options = r#"(language command) (run printf "%s,") (args \d+ src\a.py a\ b |c d|)"#;
    mark(&[("in/options.ss", options), ("in/t/output", r"\d+,src\a.py,a b,c d,")], &[("a", "")]).exits(0);
}

#[test]
fn a_file_that_an_editor_renamed_is_not_passed_over() {
    for (name, meant) in [
        ("options.ss.txt", "options.ss"),
        ("Options.ss", "options.ss"),
        ("options.ss.rkt", "options.ss"),
        ("cases.json.txt", "cases.json"),
        ("input.txt", "input"),
        ("Big.IN", "Big.in"),
    ] {
        let phrase = format!("`{name}` would be ignored: did you mean `{meant}`?");
        refused(&[SHELL, ("in/t/output", ""), (&format!("in/t/{name}"), "")], &[&phrase]);
    }
    let options = ("in/t/options.ss", "\u{200b}(files input.txt) (exit-code ANY)");
    let spare = [("in/t/input.txt", ""), ("in/t/output.txt", ""), ("in/t/options.ss.txt", "")];
    mark_paths(&dir(&[SHELL, options, ("in/t/output", "")]).with(&spare), &dir(&[GREET])).exits(0);
}
