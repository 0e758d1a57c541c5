//! Marking a class. Its suites are shell scripts, so that no toolchain has to start.

mod downloads;
mod faults;
mod gradebooks;
mod hand_marks;
mod pages;
mod regrading;
mod shards;
mod stored;

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Dir, Ran, command, dir, finish, have};

const RIGHT: &str = "read n; echo $((n * 2))\n";
const HALF: &str = "read n; echo $((n + 2))\n";
const SUITE: [(&str, &str); 5] = [
    ("a1/in/options.ss", "(language command) (loadcode a.sh) (run sh a.sh) (timeout 5)"),
    ("a1/in/q1/t/input", "2\n"),
    ("a1/in/q1/t/output", "4\n"),
    ("a1/in/q2/t/input", "3\n"),
    ("a1/in/q2/t/output", "6\n"),
];

/// A folder that holds the assignment `a1`, the submissions in `handins`, and `results`.
struct Course(Dir);

impl std::ops::Deref for Course {
    type Target = Dir;

    fn deref(&self) -> &Dir {
        &self.0
    }
}

/// A course whose students each have this `a.sh`.
fn course<N: AsRef<str>>(students: &[(N, &str)]) -> Course {
    let course = Course(dir(&SUITE));
    students.iter().for_each(|(name, code)| course.write(&format!("handins/{}/a.sh", name.as_ref()), code));
    course
}

/// `size` students, of whom every other one earns half.
fn alternating(size: usize) -> Course {
    course(&(0..size).map(|number| (format!("s{number}"), [RIGHT, HALF][number % 2])).collect::<Vec<_>>())
}

impl Course {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = command(&args.iter().map(|arg| arg as &dyn AsRef<OsStr>).collect::<Vec<_>>());
        command.current_dir(self.path());
        command
    }

    fn run(&self, args: &[&str]) -> Ran {
        finish(&mut self.command(args))
    }

    fn marking(&self, flags: &[&str]) -> Command {
        self.command(&[&["class", "a1", "handins", "--out", "results"], flags].concat())
    }

    fn mark(&self, flags: &[&str]) -> Ran {
        finish(&mut self.marking(flags))
    }

    fn report(&self, flags: &[&str]) -> Ran {
        self.run(&[&["report", "results"], flags].concat())
    }

    fn review(&self, answers: &str) -> Ran {
        let mut typed = tempfile::tempfile().unwrap();
        typed.write_all(answers.as_bytes()).unwrap();
        std::io::Seek::rewind(&mut typed).unwrap();
        finish(self.command(&["review", "results"]).stdin(Stdio::from(typed)))
    }

    /// One column of `marks.csv`, as `student=cell` pairs.
    fn column(&self, heading: &str) -> String {
        let mut reader = csv::Reader::from_path(self.join("results/marks.csv")).unwrap();
        let at = reader.headers().unwrap().iter().position(|name| name == heading).unwrap();
        let pairs = reader.records().map(Result::unwrap).map(|row| format!("{}={}", &row[0], &row[at]));
        pairs.collect::<Vec<_>>().join(", ")
    }

    fn totals(&self) -> String {
        self.column("total")
    }

    fn record(&self, student: &str) -> Value {
        serde_json::from_str(&self.read(&format!("results/{student}/record.json"))).unwrap()
    }

    fn remove(&self, name: &str) {
        let path: PathBuf = self.join(name);
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }.unwrap();
    }
}

#[test]
fn a_class_gets_its_table_and_each_student_their_reports() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.write("a1/in/q2/options.ss", "(visibility hidden) (desc canary)");
    course.mark(&[]).exits(0).says(&["2 of 2 students fully marked", "mean 1.5/2"]);
    assert_eq!(
        course.read("results/marks.csv"),
        "student,q1,q2,total,out_of,status\nana,1,1,2,2,marked\nbo,1,0,1,2,marked\n"
    );
    assert_eq!(course.record("bo")["tests"][1]["desc"], "canary");
    for report in ["OUTPUT.txt", "report.html"].map(|name| course.read(&format!("results/bo/{name}"))) {
        assert!(report.contains("1/2") && !report.contains("canary"), "{report}");
    }
}

#[test]
fn runtimes_that_a_suite_takes_in_turn_each_start_once() {
    if !have("python3") {
        return;
    }
    let course = Course(dir(&[
        ("a1/in/options.ss", "(language python) (loadcode a.py) (function f)"),
        ("a1/in/cases.ss", "(case () 0)"),
        ("a1/in/q1/options.ss", "(needs json)"),
        ("a1/in/q2/options.ss", "(needs csv)"),
    ]));
    for student in ["ana", "bo"] {
        let code = format!("import os # {student}\nruntime = os.getppid()\ndef f(): return runtime");
        course.write(&format!("handins/{student}/a.py"), code);
    }
    course.mark(&["-j1"]).exits(0);
    let runtimes = ["ana", "bo"].map(|student| course.record(student)).map(|record| {
        [0, 1]
            .map(|test| record["tests"][test]["cases"][0]["actual"].as_str().unwrap().parse::<u32>().unwrap())
    });
    assert_eq!(runtimes[0], runtimes[1]);
}

#[test]
fn saved_results_render_in_every_format_without_the_suite() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.mark(&[]).exits(0);
    course.remove("a1");
    course.remove("handins");
    for format in "text json marksheet html junit tap gradescope prairielearn autolab csv canvas moodle brightspace markus".split(' ') {
        let ran = course.report(&["--format", format]).exits(0);
        assert!(ran.stdout.contains("ana") && ran.stdout.contains("bo"), "{format}: {}", ran.stdout);
    }
    course.report(&["--format=tap"]).says(&[
        "1..2\n# Subtest: ana\n    1..2\n    ok 1",
        "\nok 1 - ana",
        "\nnot ok 2 - bo",
    ]);
    let junit = course.report(&["--format=junit"]).stdout;
    let suites = quick_junit::Report::deserialize_from_str(&junit).unwrap().test_suites;
    let suites: Vec<_> = suites.iter().map(|suite| (suite.name.as_str(), suite.failures)).collect();
    assert_eq!(suites, [("ana", 0), ("bo", 1)]);
    let json = |flags: &[&str]| serde_json::from_str::<Value>(&course.report(flags).stdout).unwrap();
    assert_eq!(json(&["--format=json"])[1], course.record("bo"));
    assert_eq!(json(&["--format=gradescope"])["bo"], json(&["--format=gradescope", "--student=bo"]));
    course.run(&["report", "results/bo"]).exits(0).says(&["q2/t", "1/2"]);
    course.report(&["--student=cy"]).exits(2).says(&["no student"]);
    for format in ["html", "csv", "canvas"] {
        course.report(&["--format", format, "--audience=student"]).exits(2).never_says(&["ana"]);
    }
    course.report(&["--output=results/hand-marks.csv"]).exits(2);
}

#[test]
fn a_folder_that_is_not_this_assignments_is_refused() {
    let course = course(&[("ana", RIGHT)]);
    course.write("results/thesis.txt", "mine");
    course.mark(&[]).exits(2).says(&["not a results folder", "thesis.txt"]);
    course.report(&[]).exits(2).says(&["not a results folder"]);
    assert_eq!(course.join("results").read_dir().unwrap().count(), 1);
    course.remove("results");
    for inside in ["a1/in/results", "handins/ana/results", "handins"] {
        course.run(&["class", "a1", "handins", "--out", inside]).exits(2);
    }

    course.mark(&[]).exits(0);
    SUITE.iter().for_each(|(name, text)| {
        course.write(&name.replace("a1", "a2"), text.replace('2', "5").replace('3', "7"))
    });
    course.run(&["class", "a2", "handins", "--out", "results"]).exits(2).says(&["another assignment"]);
    std::fs::rename(course.join("a1"), course.join("moved")).unwrap();
    course.run(&["class", "moved", "handins", "--out", "results"]).exits(0);

    let newer = course.read("results/.runtests/class.json").replacen("\"version\":1", "\"version\":2", 1);
    course.write("results/.runtests/class.json", newer);
    course.report(&[]).exits(2).says(&["version 2"]);
}
