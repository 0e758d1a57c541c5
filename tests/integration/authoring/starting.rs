//! `init`, `explain`, `completions` and `man`.

use std::process::Command;

use super::doubling;
use crate::support::{dir, finish, have, repository, runtests};

#[test]
fn every_scheme_is_built_in_and_passes_verify() {
    let registry = runtests::language::builtin();
    let schemes =
        repository("schemes").read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut failures = Vec::new();
    for name in schemes.map(|entry| entry.file_name()) {
        let copy = dir(&[]);
        runtests(&[&"init", &copy, &"--language", &name]).exits(0);
        let plan = runtests::suite::Plan::read(copy.path(), &Default::default(), &registry);
        let program = |config: &runtests::language::Config| config.tool.map(|tool| tool.names[0]);
        let installed = match &plan {
            Ok(plan) => {
                plan.tests.iter().filter_map(|test| program(test.language.as_ref()?.config())).all(have)
            }
            // A custom language cannot even be read without Racket.
            Err(_) => name != "custom" || have("racket"),
        };
        if installed {
            let ran = runtests(&[&"verify", &copy]);
            failures.extend(
                (ran.code != 0).then(|| format!("{}:\n{}{}", name.display(), ran.stdout, ran.stderr)),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn init_takes_aliases_and_never_overwrites() {
    let course = dir(&[("notes.txt", "mine"), ("old/in/options.ss", "mine")]);
    for (folder, language, selected) in
        [("", "PY", "python"), ("a/b", "c++", "cpp"), ("c", "scheme/beginner", "beginner")]
    {
        runtests(&[&"init", &course.join(folder), &"--language", &language]).exits(0);
        assert!(
            std::fs::read_to_string(course.join(folder).join("in/options.ss")).unwrap().contains(selected)
        );
    }
    runtests(&[&"init", &course.join("old"), &"--language=python"]).exits(2).says(&["already exists"]);
    assert_eq!([course.read("notes.txt"), course.read("old/in/options.ss")], ["mine", "mine"]);
    assert!(!course.join("old/solution").exists());
    runtests(&[&"init", &course.join("d"), &"--language=pyhton"]).exits(2).says(&["did you mean `python`?"]);
}

#[test]
fn explain_shows_where_each_setting_came_from() {
    let suite = doubling()
        .with(&[("in/q1/options.ss", "\n(value 4)\n(worth 5/2) (desc \"a\\e\")"), ("in/q1/t/ouptut", "")]);
    let one = runtests(&[&"explain", &suite, &"q1/t"]).exits(0).never_says(&["q2", "\u{1b}"]);
    let row = |name: &str| one.stdout.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    for (name, ending) in [
        ("value", "q1/options.ss:2"),
        ("worth", "q1/options.ss:3"),
        ("timeout", "in/options.ss:1"),
        ("memory", "default"),
        ("output ", "q1/t/output"),
    ] {
        assert!(row(name).ends_with(ending), "{}", one.stdout);
    }
    runtests(&[&"explain", &suite]).exits(0).says(&[
        "program",
        "q1: 2.5 marks",
        "total: 3.5 marks in 2 tests",
        "ignored files",
        "ouptut",
    ]);
    runtests(&[&"explain", &suite, &"q1/u"]).exits(2).says(&["did you mean `q1/t`?"]);
}

#[test]
fn completions_are_valid_bash() {
    let script = runtests(&[&"completions", &"bash"]).exits(0).says(&["verify", "--no-sandbox"]).stdout;
    finish(Command::new("bash").arg("-n").arg(dir(&[("script", &script)]).join("script"))).exits(0);
    runtests(&[&"completions", &"zsh"]).exits(0).says(&["#compdef runtests"]);
}

#[test]
fn the_committed_man_pages_are_current() {
    let fresh = dir(&[]);
    runtests(&[&"man", &fresh]).exits(0);
    let pages = |dir: &std::path::Path| -> std::collections::BTreeMap<_, _> {
        let entries = dir.read_dir().unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
    };
    assert!(pages(fresh.path()) == pages(&repository("man")), "run `cargo run -- man`");
}

#[test]
fn the_man_pages_install_and_typeset_cleanly() {
    let fresh = dir(&[]);
    runtests(&[&"man", &fresh, &"--sections"]).exits(0);
    if !have("groff") {
        return;
    }
    for (page, phrase) in [("man1/runtests.1", "EXIT STATUS"), ("man5/runtests-options.5", "(timeout N)")] {
        let mut groff = Command::new("groff");
        let ran = finish(groff.args(["-man", "-k", "-ww", "-Tutf8", "-P-cbou"]).arg(fresh.join(page)));
        assert_eq!(ran.exits(0).says(&[phrase]).stderr, "");
    }
}
