//! A class on a bad day: killed runs, a full disk, a read-only folder, few descriptors, two runs at once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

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

/// How many processes were started with this course as their temporary directory.
fn processes(course: &Course) -> usize {
    let marker = format!("TMPDIR={}", course.join("tmp").display());
    let environments = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|entry| std::fs::read(entry.path().join("environ")));
    environments.filter(|environment| memchr::memmem::find(environment, marker.as_bytes()).is_some()).count()
}

/// `RUNTESTS_KILLS` sets the number of rounds.
#[test]
fn killed_at_random_moments_it_resumes_to_the_same_results() {
    let began = Instant::now();
    let (course, wanted) = undisturbed();
    let span = began.elapsed();
    std::fs::create_dir(course.join("tmp")).unwrap();
    let rounds = std::env::var("RUNTESTS_KILLS").map_or(5, |rounds| rounds.parse().unwrap());
    let (mut attempt, mut kills) = (0_u32, 0);
    while kills < rounds {
        attempt += 1;
        let share = f64::from(blake3::hash(&attempt.to_le_bytes()).as_bytes()[0]) / 256.0;
        let mut run =
            course.marking(&[]).env("TMPDIR", course.join("tmp")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span.mul_f64(share));
        run.kill().unwrap();
        kills += usize::from(run.wait().unwrap().code().is_none());
        for student in (0..SIZE).map(|number| format!("s{number}")) {
            if course.join(&format!("results/{student}/record.json")).exists() {
                assert_eq!(course.record(&student)["complete"], true);
            }
        }
        course.mark(&[]).exits(0);
        assert_eq!(snapshot(&course), wanted, "attempt {attempt}");
        course.remove("results");
    }
    let all_ended = (0..100).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        processes(&course) == 0
    });
    assert!(all_ended && course.join("tmp").read_dir().unwrap().next().is_none());
    assert!(
        !std::fs::read_to_string("/proc/self/mounts")
            .unwrap()
            .contains(course.path().file_name().unwrap().to_str().unwrap().trim_start_matches("run tests "))
    );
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
