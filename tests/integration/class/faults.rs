//! A class on a bad day: killed processes, a full disk, a read-only folder, few descriptors, runs at once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::{Course, alternating};
use crate::support::{Ran, finish, have};

const SIZE: usize = 12;

/// Every file's name, and the content of those that are for people, less CPU times.
fn snapshot(course: &Course) -> BTreeMap<PathBuf, String> {
    let files = walkdir::WalkDir::new(course.join("results")).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let is_shown = !entry.relative_path().starts_with(".runtests");
        let lines = text.lines().filter(|line| is_shown && !line.contains("\"seconds\""));
        (entry.relative_path().to_owned(), lines.collect::<Vec<_>>().join("\n"))
    };
    files.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

/// A course with no results, and those of an undisturbed run.
fn undisturbed() -> (Course, BTreeMap<PathBuf, String>) {
    let course = alternating(SIZE);
    course.mark(&[]).exits(0);
    let wanted = snapshot(&course);
    course.remove("results");
    (course, wanted)
}

/// Runs a script in which `mark` marks the class.
fn shell(course: &Course, wrapper: &[&str], script: &str) -> Ran {
    let script = format!("mark() {{ \"$0\" class a1 handins --out results \"$@\"; }}\n{script}");
    let words = [wrapper, &["sh", "-c", &script, env!("CARGO_BIN_EXE_runtests")]].concat();
    finish(Command::new(words[0]).args(&words[1..]).current_dir(course.path()))
}

/// As [`shell`], with mounts that only the script sees.
fn with_own_mounts(course: &Course, script: &str) -> Ran {
    let as_root: &[&str] =
        if rustix::process::geteuid().is_root() { &[] } else { &["--map-current-user", "--keep-caps"] };
    shell(course, &[&["unshare", "--mount"], as_root].concat(), script)
}

/// A live process, as `/proc` shows it.
#[derive(Clone, Debug, PartialEq)]
struct Process {
    id: u32,
    name: String,
    /// With the id, this tells it from any later process.
    started: String,
}

/// Each live process, with its parent's id.
fn processes() -> Vec<(Process, u32)> {
    let read = |entry: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        let ((id, rest), fields) = (stat.split_once(" (")?, stat.rsplit_once(") ")?.1);
        let fields: Vec<_> = fields.split(' ').collect();
        let name = rest.rsplit_once(") ")?.0.into();
        let process = Process { id: id.parse().ok()?, name, started: fields[19].into() };
        (fields[0] != "Z").then_some((process, fields[1].parse().ok()?))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

/// All that a run has started, parents before their children.
fn descendants(run: &Child) -> Vec<Process> {
    let (all, mut found) = (processes(), Vec::new());
    let mut parents = vec![run.id()];
    while let Some(id) = parents.pop() {
        for (child, _) in all.iter().filter(|(_, parent)| *parent == id) {
            parents.push(child.id);
            found.push(child.clone());
        }
    }
    found
}

/// Polls for up to half a minute.
fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> Option<T> {
    (0..3000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        found()
    })
}

/// Adds a question that a warm Python runs. Each student's `f` begins with `body`.
fn add_python(course: &Course, body: &str) {
    course.write("a1/in/q3/options.ss", "(language python) (loadcode a.py) (function f)");
    course.write("a1/in/q3/cases.ss", "(case (1) 1) (case (2) 2)");
    for number in 0..SIZE {
        let code = format!("import time\ndef f(n):\n    {body}\n    return min(n, {number})");
        course.write(&format!("handins/s{number}/a.py"), code);
    }
}

/// `RUNTESTS_KILLS` sets the number of kills.
#[test]
fn killed_at_random_moments_it_resumes_to_the_same_results() {
    let course = alternating(SIZE);
    if have("python3") {
        add_python(&course, "pass");
    }
    std::fs::create_dir(course.join("tmp")).unwrap();
    let began = Instant::now();
    course.mark(&[]).exits(0);
    let (span, wanted) = (began.elapsed(), snapshot(&course));
    course.remove("results");
    let wanted_kills = std::env::var("RUNTESTS_KILLS").map_or(6, |kills| kills.parse().unwrap());
    let (mut attempt, mut kills, mut started) = (0_u32, 0, Vec::new());
    while kills < wanted_kills {
        attempt += 1;
        let random = *blake3::hash(&attempt.to_le_bytes()).as_bytes();
        let mut run =
            course.marking(&[]).env("TMPDIR", course.join("tmp")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span.mul_f64(f64::from(random[0]) / 256.0));
        started.extend(descendants(&run));
        run.kill().unwrap();
        kills += usize::from(run.wait().unwrap().code().is_none());
        for student in (0..SIZE).map(|number| format!("s{number}")) {
            if course.join(&format!("results/{student}/record.json")).exists() {
                assert_eq!(course.record(&student)["complete"], true);
            }
        }
        // Otherwise the run that resumes is killed too.
        if !random[1].is_multiple_of(3) || kills == wanted_kills {
            course.mark(&[]).exits(0);
            assert_eq!(snapshot(&course), wanted, "attempt {attempt}");
            course.remove("results");
        }
    }
    println!("{kills} kills, of runs that had {} processes under them", started.len());
    let is_ours = |(process, _): &(Process, u32)| {
        started.iter().any(|old| (old.id, &old.started) == (process.id, &process.started))
    };
    assert!(eventually(|| (!processes().iter().any(is_ours)).then_some(())).is_some());
    assert!(course.join("tmp").read_dir().unwrap().next().is_none());
    let name = course.path().file_name().unwrap().to_str().unwrap().trim_start_matches("run tests ");
    assert!(!std::fs::read_to_string("/proc/self/mounts").unwrap().contains(name));
}

#[test]
fn a_warm_process_that_dies_costs_no_student_a_mark() {
    if !have("python3") {
        return;
    }
    let course = alternating(SIZE);
    add_python(&course, "time.sleep(0.03)");
    course.mark(&[]).exits(0);
    let (totals, wanted) = (course.totals(), snapshot(&course));
    course.remove("results");
    let mut run = course.marking(&["-j1"]).stdout(Stdio::null()).spawn().unwrap();
    // The oldest Python is the one that serves the whole class; the others are forked from it.
    let busy = || {
        let pythons: Vec<_> =
            descendants(&run).into_iter().filter(|it| it.name.starts_with("python")).collect();
        (pythons.len() > 2)
            .then(|| pythons.into_iter().min_by_key(|it| it.started.parse::<u64>().unwrap()))?
    };
    let warm = Pid::from_raw(eventually(busy).unwrap().id as i32).unwrap();
    kill_process(warm, Signal::KILL).unwrap();
    assert!(matches!(run.wait().unwrap().code(), Some(0 | 3)));
    let after = course.totals();
    let changed: Vec<_> =
        after.split(", ").filter(|total| !totals.split(", ").any(|it| it == *total)).collect();
    assert!(changed.len() <= 1 && changed.iter().all(|total| total.ends_with('=')), "{after}");
    course.mark(&[]).exits(0);
    assert_eq!(snapshot(&course), wanted);
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    if !have("unshare") {
        return;
    }
    let (course, wanted) = undisturbed();
    let script = "mkdir results && mount -t tmpfs -o size=4k full results || exit 9
        for size in 4 24 60 120 190; do
            mount -o remount,size=${size}k results && mark
            [ $? = 3 ] || exit 8
        done
        mount -o remount,size=8m results && mark && cp -r results saved";
    with_own_mounts(&course, script).exits(0).says(&["No space left on device", "Nothing had changed for"]);
    course.remove("results");
    std::fs::rename(course.join("saved"), course.join("results")).unwrap();
    assert_eq!(snapshot(&course), wanted);
}

#[test]
fn a_read_only_folder_is_refused_and_can_still_be_reported() {
    if !have("unshare") {
        return;
    }
    let course = alternating(2);
    course.mark(&[]).exits(0);
    let script = "mount --bind -o ro results results && \"$0\" report results --format csv || exit 9
        \"$0\" review results; [ $? = 2 ] && mark";
    with_own_mounts(&course, script).exits(2).says(&["s1,1,0,1,2", "cannot write to results: Read-only"]);
}

#[test]
fn few_file_descriptors_never_make_a_wrong_mark() {
    let (course, wanted) = undisturbed();
    for limit in [5, 6, 8, 12, 16, 20, 24, 32, 48] {
        let ran = shell(
            &course,
            &[],
            &format!("exec sh -c 'ulimit -n {limit}; exec \"$0\" class a1 handins --out results -j4' \"$0\""),
        );
        assert!([0, 2, 3].contains(&ran.code), "{limit}: {ran:?}");
        let marks = course.report(&["--format=csv"]).stdout;
        for (number, row) in marks.lines().skip(1).enumerate() {
            let total = row.split(',').nth(3).unwrap();
            assert!(total.is_empty() || total == ["2", "1"][number % 2], "{limit}: {marks}");
        }
    }
    course.mark(&[]).exits(0);
    assert_eq!(snapshot(&course), wanted);
}

#[test]
fn runs_at_once_take_turns() {
    let (course, wanted) = undisturbed();
    let runs =
        [(); 3].map(|()| course.marking(&[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!(snapshot(&course), wanted);
}

#[test]
fn files_that_a_power_cut_emptied_are_made_again() {
    let (course, wanted) = undisturbed();
    course.mark(&[]).exits(0);
    let head = course.read("results/.runtests/students/s3.jsonl").lines().next().unwrap().to_owned();
    course.write("results/.runtests/students/s3.jsonl", head);
    for name in [
        "s0/record.json",
        "s1/OUTPUT.txt",
        ".runtests/students/s2.jsonl",
        "marks.csv",
        ".runtests/announced.json",
    ] {
        course.write(&format!("results/{name}"), "");
    }
    course.mark(&[]).exits(0);
    assert_eq!(snapshot(&course), wanted);
    course.report(&["--student=s3"]).says(&["1/2"]);
}
