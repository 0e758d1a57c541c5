//! `runtests package`.

use std::path::Path;
use std::process::Command;

use super::{ADDS, doubling};
use crate::support::{Dir, dir, finish, have, mark_paths, runtests};

fn unpack(zip: &Path, into: &Path) {
    zip::ZipArchive::new(std::fs::File::open(zip).unwrap()).unwrap().extract(into).unwrap();
}

/// Every name and text below `dir`.
fn everything(dir: &Dir) -> String {
    let entries = walkdir::WalkDir::new(dir.path()).into_iter().map(Result::unwrap);
    entries
        .map(|entry| {
            format!(
                "{}\n{}\n",
                entry.path().display(),
                std::fs::read_to_string(entry.path()).unwrap_or_default()
            )
        })
        .collect()
}

#[test]
fn students_get_the_public_tests_and_no_trace_of_others() {
    let suite = doubling().with(&[
        ("provided/given.txt", "given"),
        ("variants/v/a.sh", "SECRET"),
        ("mark-scheme", "SECRET"),
        (
            "in/q3/options.ss",
            "; SECRET\n(args SECRET) (worth 9) (files data key) (env KEY SECRET) (requires q1 q3/open)",
        ),
        ("in/q3/data/table", "1"),
        ("in/q3/key", "SECRET"),
        ("in/q3/open/key", ""),
        ("in/q3/pair/key", ""),
        ("in/q3/input", "SECRET"),
        ("in/q3/notes.txt", "SECRET"),
        ("in/q3/SECRET/options.ss", "(visibility hidden)"),
        ("answers/q3/SECRET.out", "SECRET"),
        (
            "in/q3/open/options.ss",
            "(visibility public) (files key) (env KEY 1) (args) (run sh -c \"sh a.sh <data/table\")",
        ),
        ("in/q3/open/input", ""),
        ("answers/q3/open.out", "2\n"),
        ("in/q3/pair/options.ss", "(visibility public) (files key) (env KEY 2) (args)"),
        ("in/q3/pair/1.in", "4\n"),
        ("in/q3/pair/1.ans", "8\n"),
    ]);
    let (out, unpacked) = (dir(&[]), dir(&[]));
    runtests(&[&"package", &suite, &"--for=students", &"--out", &out.join("s.zip")]).exits(0);
    unpack(&out.join("s.zip"), unpacked.path());
    let all = everything(&unpacked);
    assert!(
        all.contains("given") && !["SECRET", "solution", "2 * n", "/q1"].iter().any(|it| all.contains(it)),
        "{all}"
    );
    mark_paths(&unpacked, &suite.join("solution"))
        .are(&[("q3/open", "passed"), ("q3/pair", "passed")])
        .total(6.0, 6.0);
}

#[test]
fn a_students_package_is_neither_empty_nor_the_solution() {
    let suite = doubling();
    let package =
        || runtests(&[&"package", &suite, &"--for=students", &"--out", &suite.join("s.zip")]).exits(2);
    package().says(&["no test is public"]);
    suite.write("in/q1/options.ss", "(visibility public) (files ../../solution/a.sh)");
    package().says(&["solution/"]);
    assert!(!suite.join("s.zip").exists());
}

/// Makes `$1` the root, with the system's directories in it, and runs Gradescope's two steps there.
const IN_A_CONTAINER: &str = r#"
set -e
mount --bind "$1" "$1"
for name in bin sbin lib lib64 usr etc dev proc sys; do
    if [ -L /$name ]; then cp -P /$name "$1"
    elif [ -d /$name ]; then mkdir "$1/$name"; mount --rbind /$name "$1/$name"
    fi
done
cd "$1"
mkdir tmp old
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp TMPDIR=/tmp
pivot_root . old
sh /autograder/source/setup.sh
cp /autograder/source/run_autograder /autograder
cd /autograder
./run_autograder
"#;

#[test]
fn the_gradescope_package_marks_in_its_own_layout() {
    if !have("unshare") || !have("make") {
        return;
    }
    let unshare = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c"]);
        command
    };
    if finish(unshare().arg("true")).code != 0 {
        std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED gradescope: namespaces are refused\n")
            .unwrap();
        return;
    }
    let suite = doubling().with(&[
        ("in/q2/options.ss", "(visibility hidden) (diff same)"),
        ("in/q2/same", "#!/bin/sh\ncmp -s \"$@\""),
    ]);
    let root = dir(&[
        ("autograder/submission/a.sh", ADDS),
        ("extra.sh", "#!/bin/sh\r\necho ran >/autograder/extra\r\n"),
    ]);
    // Compressing the whole debug binary would take most of this test's time.
    root.write("stub", "#!/bin/sh\nexec /autograder/real \"$@\"");
    std::fs::copy(env!("CARGO_BIN_EXE_runtests"), root.join("autograder/real")).unwrap();
    let zip = root.join("a.zip");
    runtests(&[
        &"package",
        &suite,
        &"--for=gradescope",
        &"--out",
        &zip,
        &"--setup",
        &root.join("extra.sh"),
        &"--binary",
        &root.join("stub"),
    ])
    .exits(0);
    unpack(&zip, &root.join("autograder/source"));
    assert!(!root.join("autograder/source/assignment/solution").exists());

    let ran = finish(unshare().args([IN_A_CONTAINER, "sh"]).arg(&root)).exits(0);
    let results: serde_json::Value =
        serde_json::from_str(&root.read("autograder/results/results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap().iter();
    let seen: Vec<_> = tests.map(|test| (test["score"].as_f64(), test["visibility"].as_str())).collect();
    assert_eq!(seen, [(Some(1.0), Some("visible")), (Some(0.0), Some("hidden"))], "{results:#} {ran:?}");
    assert_eq!(root.read("autograder/extra"), "ran\n");
}
