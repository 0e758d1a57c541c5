//! Each student of the table gets the right reason and harms no other test, every time.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::table::{STUDENTS, Student, Verdict};
use crate::support::{Dir, dir, have, repository, runtests};

struct Language {
    name: &'static str,
    tool: &'static str,
    function: &'static str,
    program: &'static str,
    comment: &'static str,
}

#[rustfmt::skip]
const LANGUAGES: [Language; 9] = [
    Language { name: "python", tool: "python3", function: "twice.py", program: "main.py", comment: "#" },
    Language { name: "racket", tool: "racket", function: "twice.rkt", program: "main.rkt", comment: ";" },
    Language { name: "java", tool: "javac", function: "Twice.java", program: "Main.java", comment: "//" },
    Language { name: "javascript", tool: "node", function: "twice.js", program: "main.js", comment: "//" },
    Language { name: "c", tool: "gcc", function: "twice.c", program: "main.c", comment: "//" },
    Language { name: "cpp", tool: "g++", function: "twice.cpp", program: "main.cpp", comment: "//" },
    Language { name: "go", tool: "go", function: "twice.go", program: "main.go", comment: "//" },
    Language { name: "haskell", tool: "ghc", function: "Twice.hs", program: "Main.hs", comment: "--" },
    Language { name: "rust", tool: "rustc", function: "twice.rs", program: "main.rs", comment: "//" },
];

/// Each test's name and its number, in the order that they run.
const TESTS: [(&str, u32); 3] = [("1-before", 1), ("2-unlucky", 13), ("3-after", 2)];

fn language_of(student: &Student) -> &'static Language {
    LANGUAGES.iter().find(|language| Path::new(student.file).starts_with(language.name)).unwrap()
}

/// An assignment with a question for each language that these students use, and their handins.
fn class(students: &[&Student]) -> Dir {
    let options = "(timeout 2) (memory 100) (output-limit 1) (function twice) (signature (int) int)";
    let class = dir(&[("a1/in/options.ss", options)]);
    for (index, student) in students.iter().enumerate() {
        let language = language_of(student);
        let name = if student.task == "function" { language.function } else { language.program };
        let code = std::fs::read_to_string(repository("fixtures/students").join(student.file)).unwrap();
        for (name, bytes) in student.packing.files(name, &code, language.comment) {
            class.write(&format!("handins/s{index}/{name}"), bytes);
        }
        let task = format!("a1/in/{}/{}", language.name, student.task);
        if class.join(&task).exists() {
            continue;
        }
        class.write(&format!("{task}/options.ss"), format!("(language {}) (loadcode {name})", language.name));
        for (test, n) in TESTS {
            if student.task == "function" {
                class.write(&format!("{task}/{test}/cases.ss"), format!("(case ({n}) {})", 2 * n));
            } else {
                // More than a pipe holds, and no student reads it all.
                class.write(&format!("{task}/{test}/input"), format!("{n}\n{}", "0\n".repeat(100_000)));
                class.write(&format!("{task}/{test}/output"), format!("{}\n", 2 * n));
            }
        }
    }
    class
}

/// Marks the class afresh, checks it against the table, and gives its marks.csv.
fn mark(class: &Dir, students: &[&Student], jobs: usize) -> String {
    let results = dir(&[]);
    let (assignment, handins, jobs) = (class.join("a1"), class.join("handins"), format!("-j{jobs}"));
    let ran = runtests(&[&"class", &assignment, &handins, &"--out", &results, &jobs]);
    assert!(results.join("marks.csv").exists(), "{ran:?}");
    let mut faults = Vec::new();
    for (index, student) in students.iter().enumerate() {
        let record: Value = serde_json::from_str(&results.read(&format!("s{index}/record.json"))).unwrap();
        for (name, n) in TESTS {
            let id = format!("{}/{}/{name}", language_of(student).name, student.task);
            let test = record["tests"].as_array().unwrap().iter().find(|test| test["id"] == id).unwrap();
            let wanted = match (student.verdict, n) {
                (Verdict::Always(reason), _) | (Verdict::On13(reason), 13) => json!(["failed", reason]),
                _ => json!(["passed", null]),
            };
            if json!([test["status"], test["reason"]]) != wanted {
                faults.push(format!("{student:?}, given {n}: {} {}", test["reason"], test["message"]));
            }
        }
    }
    assert!(faults.is_empty(), "with {jobs}:\n{}", faults.join("\n"));
    ran.exits(0);
    results.read("marks.csv")
}

fn check(language: &str) {
    let students: Vec<_> = STUDENTS.iter().filter(|student| language_of(student).name == language).collect();
    if have(language_of(students[0]).tool) {
        // One worker, so that each case inherits the sandbox that the last one abused.
        mark(&class(&students), &students, 1);
    }
}

macro_rules! each_gets_the_right_reason {
    ($($language:ident)*) => {$(
        #[test]
        fn $language() {
            check(stringify!($language));
        }
    )*};
}

each_gets_the_right_reason!(python racket java javascript c cpp go haskell rust);

#[test]
fn every_fixture_is_in_the_table() {
    for entry in walkdir::WalkDir::new(repository("fixtures/students")).min_depth(2) {
        let path = entry.unwrap().into_path();
        assert!(STUDENTS.iter().any(|student| path.ends_with(student.file)), "{}", path.display());
    }
}

/// `RUNTESTS_ROUNDS` sets how often the class is marked.
#[test]
fn no_mark_depends_on_jobs_or_load() {
    let rounds = std::env::var("RUNTESTS_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let students: Vec<_> = STUDENTS.iter().step_by(5).filter(|it| have(language_of(it).tool)).collect();
    let class = class(&students);
    let mut first = None;
    for jobs in [8, 1, 3, 16, 2].into_iter().cycle().take(rounds) {
        let marks = under_load(|| mark(&class, &students, jobs));
        assert_eq!(*first.get_or_insert(marks.clone()), marks, "with {jobs} jobs");
    }
}

/// Does `work` beside a thread that spins in bursts, and stops when the work does.
fn under_load<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let work = scope.spawn(work);
        while !work.is_finished() {
            let burst = std::time::Instant::now();
            while burst.elapsed() < Duration::from_millis(50) {}
            std::thread::sleep(Duration::from_millis(100));
        }
        work.join().unwrap()
    })
}
