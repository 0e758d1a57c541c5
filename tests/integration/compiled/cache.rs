//! The cache of drivers and precompiled headers is never needed for a mark.

use crate::support::{Dir, command, dir, finish, have};

fn passes_with(cache: &std::path::Path) {
    let top = "(language cpp) (function f) (signature (int) int)";
    let suite = dir(&[("in/options.ss", top), ("in/t/cases.ss", "(case (1) 1)")]);
    let submission = dir(&[("a.cpp", "#include <iostream>\nint f(int mine_alone) { return mine_alone; }\n")]);
    let mut run = command(&[&suite, &submission, &"--format=json"]);
    finish(run.env("XDG_CACHE_HOME", cache)).marks().are(&[("t", "passed")]);
}

fn files(cache: &Dir) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(cache.path()).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn it_holds_nothing_of_a_students_and_mends_itself() {
    if !have("g++") {
        return;
    }
    let cache = dir(&[]);
    passes_with(cache.path());
    let before = files(&cache);
    assert!(before.iter().any(|path| path.ends_with("runtests_wire.o")));
    for path in &before {
        assert!(memchr::memmem::find(&std::fs::read(path).unwrap(), b"mine_alone").is_none(), "{path:?}");
        if path.ends_with("runtests_wire.o") {
            std::fs::write(path, "cut short").unwrap();
        }
    }
    passes_with(cache.path());
    assert_eq!(files(&cache).len(), before.len());
}

#[test]
fn it_may_be_unwritable() {
    if have("g++") {
        passes_with(&dir(&[("file", "")]).join("file"));
    }
}
