//! Results that an earlier release stored. The fixture is never to be made again or edited.

use std::process::Command;

use serde_json::Value;

use super::Course;
use crate::support::{dir, finish, repository};

/// Whether `new` has all that `old` has. A later release may add fields.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(name, old)| covers(&new[name], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn results_of_format_version_1_open_whole() {
    let (course, fixture) = (Course(dir(&[])), repository("fixtures/results-version-1"));
    finish(Command::new("cp").arg("-r").arg(fixture).arg(course.join("results"))).exits(0);
    assert_eq!(course.report(&["--format=csv"]).exits(0).stdout, course.read("results/marks.csv"));
    for student in ["doejo_101", "roeal_102", "vucy_103", "wudi_104"] {
        let report = course.report(&["--format=json", "--student", student]).exits(0).marks().record;
        assert!(covers(&report, &course.record(student)), "{report:#}");
    }
    course.report(&["--format=marksheet"]).exits(0).says(&["Assignment 1", "nearly there", "n + 2"]);
    course.report(&["--format=canvas"]).exits(0).says(&["roeal,102,,,,2.25"]);
    course.review("k\n0\n").says(&["given 50% nearly there", "1 student: vucy_103"]);
    assert_eq!(course.totals(), "doejo_101=4.5, roeal_102=2.25, vucy_103=, wudi_104=0");
}
