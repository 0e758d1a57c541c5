//! The formats that other programs read, checked by those programs' own parsers where there is one.

use std::process::Command;

use serde_json::{Value, json};

use super::{echoing, mixed, report};
use crate::support::{finish, have};

#[test]
fn junit_is_read_by_an_xml_parser() {
    if !have("python3") {
        return;
    }
    let place = mixed();
    report(&place, &["--format=junit", "--output=r.xml", "-vv"]).exits(1);
    let script = "import xml.etree.ElementTree as x; r = x.parse('r.xml')
print(*(len(r.findall('testsuite/testcase' + k)) for k in ('', '/failure', '/skipped', '/error')))
print(sum(float(p.get('value')) for p in r.findall('.//testcase//property[@name=\"earned\"]')))";
    let read = finish(Command::new("python3").args(["-c", script]).current_dir(place.path()));
    assert_eq!(read.exits(0).stdout, "5 2 2 0\n1.0\n");
}

#[test]
fn tap_is_read_by_a_harness() {
    let place = mixed();
    let tap = report(&place, &["--format=tap"])
        .says(&["TAP version 14\n1..5\nok 1 - q1/right: Tables\n", r"a \# sign"])
        .stdout;
    let blocks: Vec<_> =
        tap.split("\n  ---\n").skip(1).map(|rest| rest.split("\n  ...\n").next().unwrap()).collect();
    let parsed: Vec<_> =
        blocks.iter().map(|block| yaml_rust2::YamlLoader::load_from_str(block).unwrap()).collect();
    assert_eq!(parsed[2][0]["reason"].as_str(), Some("wrong-answer"));
    if have("prove") {
        // Many installed copies of prove know versions up to 13, whose syntax this output also is.
        place.write("r.tap", tap.replacen("14", "13", 1));
        let read = finish(Command::new("prove").args(["--exec", "cat", "r.tap"]).current_dir(place.path()));
        read.says(&["Tests: 5 Failed: 3"]).never_says(&["Parse errors"]);
    }
}

#[test]
fn an_unknown_mark_is_never_a_zero() {
    let place = echoing(&[
        ("a1/in/part:1/output", ""),
        ("a1/in/q2/output", "x"),
        ("a1/in/q3/options.ss", "(manual ok)"),
    ]);
    let result = |format| report(&place, &["--format", format]).marks().record;
    let gradescope = result("gradescope");
    let scores: Vec<_> =
        gradescope["tests"].as_array().unwrap().iter().map(|test| test.get("score")).collect();
    assert_eq!(scores, [Some(&json!(1.0)), Some(&json!(0.0)), None]);
    assert_eq!(result("prairielearn")["score"], 1.0 / 3.0);
    let autolab = report(&place, &["--format=autolab"]).stdout;
    let last = autolab.lines().last().unwrap();
    assert!(!last.contains("part:"));
    assert_eq!(serde_json::from_str::<Value>(last).unwrap(), json!({"scores": {"part:1": 1, "q2": 0}}));

    place.write("a1/in/q2/options.ss", "(diff sh -c \"exit 7\")");
    let prairielearn = result("prairielearn");
    assert!(prairielearn["gradable"] == false && prairielearn.get("score").is_none(), "{prairielearn}");
}

#[test]
fn results_stay_within_a_megabyte() {
    let place = echoing(&[("a1/in/input", &"\"\x01".repeat(4000)), ("a1/in/output", "x")]);
    (0..30).for_each(|number| place.write(&format!("a1/in/q/{number}/options.ss"), ""));
    assert!(report(&place, &["-vv"]).stdout.len() > 1 << 20);
    for format in ["gradescope", "prairielearn"] {
        let marks = report(&place, &["--format", format, "-vv"]).marks();
        assert!(marks.ran.stdout.len() < 1 << 20 && marks.tests().len() == 30);
    }
    let autolab = report(&place, &["--format=autolab", "-vv"]).stdout;
    assert!(autolab.len() < 1 << 20 && autolab.ends_with("\n{\"scores\":{\"q\":0}}\n"));
}
