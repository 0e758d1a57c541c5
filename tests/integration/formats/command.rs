//! Choosing the submission, where the report goes, and the deadline.

use std::process::Stdio;

use serde_json::Value;

use super::{echoing, mixed, report};
use crate::support::{command, dir, finish};

#[test]
fn the_default_submission_is_named_and_holds_nothing_of_the_assignment() {
    let list = "(language command) (run find -type f)";
    let place = dir(&[("a1/in/options.ss", list), ("a1/in/t/output", "./mine\n"), ("mine", "")]);
    let run = || finish(command(&[&"a1"]).current_dir(place.path()));
    run().exits(0).says(&["marking the current directory"]);
    place.write("a1/solution/theirs", "");
    run().exits(1).says(&["marking a1/solution", "+ ./theirs"]);

    let flat = dir(&[
        ("options.ss", list),
        ("output", "./mine\n"),
        ("t/input", ""),
        ("answers/t.out", ""),
        ("mine", ""),
    ]);
    finish(command(&[&".", &"."]).current_dir(flat.path())).exits(0);
}

#[test]
fn output_is_checked_first_and_kept_when_nothing_runs() {
    let place = mixed();
    for path in ["missing/out.txt", "sub", "new/"] {
        report(&place, &["--output", path]).exits(2).says(&["cannot write", path]);
    }
    report(&place, &["--output=/dev/null"]).exits(1);
    assert_eq!(report(&place, &["--output=out.txt", "-q"]).exits(1).stdout, "");
    report(&place, &["--output=out.txt", "--filter=nothing"]).exits(2);
    assert!(place.read("out.txt").starts_with("Total 1/5"));
    finish(command(&[&"a1", &"nobody"]).current_dir(place.path())).exits(2).says(&["nobody"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (place, (reader, writer)) = (mixed(), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(
        finish(command(&[&"a1", &"sub"]).current_dir(place.path()).stdout(writer)).exits(1).stderr,
        ""
    );
}

#[test]
fn a_deadline_leaves_a_valid_result_throughout() {
    let place =
        echoing(&[("a1/in/a/output", ""), ("a1/in/b/options.ss", "(run sleep 50)"), ("a1/in/b/output", "")]);
    report(&place, &["--deadline=0"]).exits(2);
    report(&place, &["--deadline=600", "--filter=a"]).exits(0);

    let mut running = command(&[&"a1", &"sub", &"--deadline=600", &"--format=json", &"--output=r.json"]);
    let mut running = running.current_dir(place.path()).stderr(Stdio::null()).spawn().unwrap();
    let saved = || serde_json::from_str::<Value>(&place.read("r.json")).unwrap();
    while !place.join("r.json").exists() || saved()["earned"] != 1 {
        assert!(running.try_wait().unwrap().is_none(), "it ended with nothing saved on the way");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    running.kill().unwrap();
    running.wait().unwrap();
    assert_eq!(saved()["tests"][1]["status"], "error");

    let stopped = report(&place, &["--deadline=0.5", "--format=json", "--filter=b"]).marks();
    stopped.are(&[("b", "error")]).says("b", &["deadline"]).exits(3);
}

#[test]
fn flags_may_come_first_and_color_needs_no_value() {
    let place = mixed();
    let run = |line: &str| finish(command(&[]).args(line.split(' ')).current_dir(place.path()));
    for line in ["--color a1 sub", "a1 sub --color", "--color always a1 sub"] {
        run(line).exits(1).says(&["\x1b["]);
    }
    run("--color never a1 sub").exits(1).never_says(&["\x1b["]);
    run("-v --filter q3 explain a1").exits(0).says(&["Clear names?"]).never_says(&["q1/wrong"]);
    run("--output report a1 sub").exits(1);
    assert!(place.read("report").contains("Total"));
}

#[test]
fn the_default_memory_yields_to_a_tests_own() {
    let hog = "(language command) (run sh -c \"x=$(head -c 40000000 /dev/zero | tr '\\\\0' x); sleep 0.3\")";
    let place = echoing(&[
        ("a1/in/options.ss", hog),
        ("a1/in/output", ""),
        ("a1/in/own/options.ss", "(memory 500)"),
        ("a1/in/unset/input", ""),
    ]);
    report(&place, &["--format=json", "--default-memory=16"])
        .marks()
        .are(&[("own", "passed"), ("unset", "memory")]);
}
