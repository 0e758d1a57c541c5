//! Submissions as students hand them in.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;
use std::path::Path;

use runtests::files::{File, Tree};
use runtests::submission::Submission;
use zip::write::SimpleFileOptions;

use crate::support::{Dir, dir, have, mark, mark_paths};

pub fn zipped<N: AsRef<str>, C: AsRef<[u8]>>(files: &[(N, C)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A zip whose one entry claims to unpack to a gigabyte.
pub fn oversized() -> Vec<u8> {
    let mut zip = zipped(&[("a.sh", "echo 4")]);
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = memchr::memmem::find(&zip, signature).unwrap() + offset;
        zip[at..at + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    }
    zip
}

fn open(folder: &Dir) -> Submission {
    Submission::open(folder.path(), &[]).unwrap()
}

fn open_zip(zip: Vec<u8>) -> Submission {
    let folder = dir(&[]);
    folder.write("work.ZIP", zip);
    Submission::open(&folder.join("work.ZIP"), &[]).unwrap()
}

fn names(tree: &Tree) -> Vec<&str> {
    tree.files.keys().map(|path| path.to_str().unwrap()).collect()
}

/// Each loaded path and the file that it came from, or else the message. Files hold their own names.
fn load(files: &str, loadcode: &str, provided: &str) -> String {
    // A name spelled out would count as code that asks for that file.
    let folder = dir(&[]);
    files.split(", ").for_each(|name| folder.write(name, name.replace('.', "%")));
    let loadcode: Vec<_> = loadcode.split(' ').map(String::from).collect();
    let provided = provided.split_terminator(' ').map(|name| (name, File::new("provided"))).collect();
    match open(&folder).sources(&loadcode, &provided) {
        Ok(sources) => {
            let origin =
                |path| String::from_utf8_lossy(&sources.tree.get(path).unwrap().bytes).replace('%', ".");
            let pairs = sources.paths.iter().map(|path| format!("{}={}", path.display(), origin(path)));
            pairs.collect::<Vec<_>>().join(" ")
        }
        Err(result) => result.message,
    }
}

#[test]
fn loadcode_finds_what_was_meant() {
    for (files, loadcode, provided, loaded) in [
        ("A.PY", "a.py", "", "a.py=A.PY"),
        ("a-2.py, notes.txt", "a.py", "", "a.py=a-2.py"),
        ("a-1.rkt", "a.ss", "", "a.ss=a-1.rkt"),
        ("a.rkt, a.ss", "a.rkt", "", "a.rkt=a.rkt"),
        ("a (1).py", "./a.py", "", "a.py=a (1).py"),
        ("a-1.test.js", "a.test.js", "", "a.test.js=a-1.test.js"),
        ("a.py, a-1.py, old/a.py", "a.py", "", "a.py=a.py"),
        ("q-1.py, q-2.py", "q-2.py q-1.py", "", "q-2.py=q-2.py q-1.py=q-1.py"),
        ("w/x/a.py, __MACOSX/w/._a.py, .DS_Store", "a.py", "", "a.py=w/x/a.py"),
        ("w/a.py, report.pdf", "a.py", "", "a.py=w/a.py"),
        ("a.py/a.py", "a.py", "", "a.py=a.py/a.py"),
        ("src/a.py", "src/a.py", "", "src/a.py=src/a.py"),
        ("w/Src/a.py, w/Src/b.py", "src/a.py", "", "src/a.py=w/Src/a.py"),
        ("src/src/a.py, src/b.py", "src/a.py", "", "src/a.py=src/src/a.py"),
        ("a.py", "src/a.py", "", "src/a.py=a.py"),
        ("q1/a.py", "q1/a.py", "", "q1/a.py=q1/a.py"),
        ("q1/a.py", "q2/a.py", "", "q2/a.py was not handed in\nthe submission has a.py"),
        (
            "q1/a.py, notes.txt",
            "q2/a.py",
            "",
            "q2/a.py was not handed in\nthe submission has notes.txt, q1/a.py",
        ),
        ("cafe\u{301}.py", "caf\u{e9}.py", "", "caf\u{e9}.py=cafe\u{301}.py"),
        ("b.c, A.C, old/c.c", "*.c", "", "A.c=A.C b.c=b.c"),
        ("w/b.c, w/a.c, read.me", "*.c", "main.c", "a.c=w/a.c b.c=w/b.c main.c=provided"),
        ("src/a.c", "src/*.c", "", "src/a.c=src/a.c"),
        ("a.c", "src/*.c", "", "src/a.c=a.c"),
        ("src/p/A.java", "**/*.java", "", "src/p/A.java=src/p/A.java"),
        ("pkg/__init__.py, pkg/a.py", "pkg", "", "pkg/__init__.py=pkg/__init__.py pkg/a.py=pkg/a.py"),
        ("a.c, lib-1.c", "*.c", "lib.c", "a.c=a.c lib.c=provided"),
        ("a.py, lib.py/x", "a.py lib.py", "lib.py", "a.py=a.py lib.py=provided"),
        ("a-1.py, a-2.py", "a.py", "", "more than one file could be a.py: a-1.py, a-2.py"),
        ("A.py, a.PY", "a.py", "", "more than one file could be a.py: A.py, a.PY"),
        ("v1/a.py, v2/x/a.py", "a.py", "", "more than one file could be a.py: v1/a.py, v2/x/a.py"),
        ("v1/a.c, v2/a.c", "*.c", "", "more than one file could be *.c: v1/a.c, v2/a.c"),
        ("b.py", "a.py", "", "a.py was not handed in\nthe submission has b.py"),
    ] {
        assert_eq!(load(files, loadcode, provided), loaded, "{files} for {loadcode}");
    }
}

#[test]
fn without_loadcode_a_lone_folder_is_a_wrapper_unless_it_is_structure() {
    let laid_out = |files: &[(&str, &str)]| {
        let sources = open(&dir(files)).sources(&[], &Tree::default()).unwrap();
        assert!(sources.paths.is_empty());
        names(&sources.tree).join(" ")
    };
    assert_eq!(laid_out(&[("a1/Makefile-1", ""), ("a1/src/a.c", "")]), "Makefile src/a.c");
    assert_eq!(laid_out(&[("src/Makefile", ""), ("src/a.c", "")]), "Makefile a.c");
    assert_eq!(laid_out(&[("a1/src/a.c", "")]), "a.c src/a.c");
    assert_eq!(laid_out(&[("shapes/__init__.py", "")]), "__init__.py shapes/__init__.py");
    assert_eq!(
        laid_out(&[("a.c", "#include \"box.h\""), ("Box-1.H", ""), ("day-1.txt", "")]),
        "a.c box.h day-1.txt"
    );
    assert_eq!(
        laid_out(&[("a1/Makefile", ""), ("a1/a.c", ""), ("report.pdf", "")]),
        "Makefile a.c a1/Makefile a1/a.c report.pdf"
    );
}

#[test]
fn repaired_helpers_import_and_each_repair_is_noted() {
    if !have("python3") {
        return;
    }
    let suite = [("in/options.ss", "(language python) (loadcode \"a.py\")"), ("in/t/output", "6\n")];
    let main = "import one, two\nfrom three import C\nprint(one.A + two.B + C)";
    let files = [
        ("w/A-1.py", main),
        ("w/one-3.py", "A = 1"),
        ("w/Two.py", "B = 2"),
        ("w/three.py", "C = 3"),
        ("r.pdf", ""),
    ];
    let notes = mark(&suite, &files).are(&[("t", "passed")]).record["notes"].to_string();
    assert!(["A-1.py", "one-3.py", "Two.py"].iter().all(|name| notes.contains(name)), "{notes}");
}

#[test]
fn zips_from_windows_and_macos_open_alike() {
    let windows =
        open_zip(zipped(&[("a1\\", ""), ("a1\\a.py", ""), ("a1\\lib\\b.py", ""), ("a1\\Thumbs.db", "")]));
    let macos = open_zip(zipped(&[
        ("a1/a.py", ""),
        ("a1/lib/b.py", ""),
        ("__MACOSX/a1/._a.py", ""),
        ("a1/.DS_Store", ""),
    ]));
    let twice = open_zip(zipped(&[("inner.zip", zipped(&[("a.py", ""), ("lib/b.py", "")]))]));
    for submission in [windows, macos, twice] {
        assert_eq!((names(&submission.tree), &*submission.name), (vec!["a.py", "lib/b.py"], "work"));
    }
}

#[test]
fn a_zip_beside_other_files_is_opened_and_kept() {
    let folder = dir(&[("report.pdf", ""), ("broken.zip", "no zip")]);
    folder.write("work.zip", zipped(&[("w/a.py", "")]));
    let sources = open(&folder).sources(&["a.py".into()], &Tree::default()).unwrap();
    assert_eq!(names(&sources.tree), ["a.py", "broken.zip", "report.pdf", "work.zip"]);
}

#[test]
fn no_entry_leaves_its_place_or_cannot_be_laid_out() {
    let long = "x".repeat(300);
    let entries = ["../up", "a/../../up", "..\\up", "/top", &long, "nul\0", "both", "both/inside", "a.py"];
    let submission = open_zip(zipped(&entries.map(|name| (name, ""))));
    assert_eq!(names(&submission.tree), ["a.py", "both/inside", "top"]);
    assert_eq!(submission.notes.len(), 6, "{:?}", submission.notes);
}

#[test]
fn links_are_followed_only_within() {
    let (outside, folder) = (dir(&[("secret", "canary")]), dir(&[("real.py", "own")]));
    let up = Path::new("..").join(outside.path().file_name().unwrap()).join("secret");
    let links = [
        ("near.py", "real.py".into()),
        ("whole.py", folder.join("real.py")),
        ("out.py", outside.join("secret")),
        ("up.py", up),
        ("folder", outside.path().into()),
        ("loop", "loop".into()),
    ];
    links.iter().for_each(|(name, target)| symlink(target, folder.join(name)).unwrap());
    assert_eq!(names(&open(&folder).tree), ["near.py", "real.py", "whole.py"]);

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("a.py", outside.join("secret").to_str().unwrap(), SimpleFileOptions::default()).unwrap();
    assert!(open_zip(zip.finish().unwrap().into_inner()).tree.files.is_empty());
}

#[test]
fn the_assignment_is_left_out_of_a_submission_that_holds_it() {
    let folder = dir(&[("a1/solution/a.py", ""), ("notes.txt", "")]);
    assert_eq!(names(&Submission::open(folder.path(), &[folder.join("a1")]).unwrap().tree), ["notes.txt"]);
}

#[test]
fn past_a_limit_is_a_zero_that_names_the_limit() {
    let suite = dir(&[("in/options.ss", "(language command) (run sh a.sh)"), ("in/t/output", "4\n")]);
    let many: Vec<_> = (0..20_001).map(|number| (format!("{number}/"), "")).collect();
    let nested = (0..6).fold(zipped(&[("a.sh", "")]), |inner, _| zipped(&[("z.zip", inner)]));
    let folder = dir(&[]);
    for (zip, cause) in [
        (oversized(), "128 MB"),
        (zipped(&many), "20000 entries"),
        (zipped(&[("d/".repeat(50) + "a.sh", "")]), "40 folders"),
        (nested, "zips nested too deep"),
        (zipped(&[("a.sh", "echo 4")])[..40].to_vec(), "corrupt"),
    ] {
        folder.write("s.zip", zip);
        mark_paths(&suite, &folder.join("s.zip")).are(&[("t", "missing-file")]).says("t", &[cause]).exits(1);
    }
}

#[test]
fn a_damaged_zip_is_never_our_error() {
    let whole = zipped(&[("w/a.py", "print(4)\n".repeat(9)), ("w/b.py", String::new())]);
    let refused = (0..whole.len()).filter(|at| {
        let mut zip = whole.clone();
        zip[*at] ^= 0xff;
        open_zip(zip).refusal.is_some()
    });
    assert!(refused.count() > 10);
}
