//! A staff main in place of the student's own.

use crate::support::{Marks, dir, have, mark_paths};

const ASSERTS: &str = "#include <assert.h>\n#include \"a.h\"\nint main(void) { assert(f(1) == 1); }\n";
const RIGHT: &str = "int f(int n) { return n; }\nint main(void) { return 1; }\n";
const PROTOTYPE: &str = "int f(int n);\n";

/// Each row is a name, the staff's main, the student's `a.h` and source, and the verdict.
#[track_caller]
fn check(language: &str, rows: &[(&str, &str, &str, &str, &str)]) -> Marks {
    let (suite, submission) = (dir(&[("in/options.ss", &format!("(language {language})"))]), dir(&[]));
    for (id, main, header, code, _) in rows {
        suite.write(&format!("in/{id}/options.ss"), format!("(loadcode \"{id}/*.{language}\")"));
        suite.write(&format!("in/{id}/test.{language}"), main);
        submission.write(&format!("{id}/a.h"), header);
        submission.write(&format!("{id}/a.{language}"), code);
        submission.write(&format!("{id}/test.{language}"), "int main(void) { return 0; }\n");
    }
    mark_paths(&suite, &submission).are(&rows.iter().map(|row| (row.0, row.4)).collect::<Vec<_>>())
}

#[test]
fn in_c() {
    if !have("gcc") {
        return;
    }
    let wrong = "int f(int n) { return 0; }\n";
    let exits = "#include <stdlib.h>\nint f(int n) { exit(0); }\n";
    let staff_exit = "#include <stdlib.h>\n#define DONE(ok) exit(!(ok))\nint f(int);\n\
                      int main(void) { if (f(0)) exit(0); DONE(f(1) == 1); }\n";
    #[rustfmt::skip]
    check("c", &[
        ("right", ASSERTS, PROTOTYPE, RIGHT, "passed"),
        ("wrong", ASSERTS, PROTOTYPE, wrong, "runtime-error"),
        ("exits", ASSERTS, PROTOTYPE, exits, "runtime-error"),
        ("exits-in-header", ASSERTS, exits, "", "runtime-error"),
        ("no-asserts", ASSERTS, "#define NDEBUG\n#include <assert.h>\nint f(int);\n", wrong, "runtime-error"),
        ("takes-main", ASSERTS, "#define main other\nint f(int);\n", "int f(int n) { return 0; }\nint main(void) { return 0; }\n", "runtime-error"),
        ("staff-exit", staff_exit, "", RIGHT, "passed"),
        ("included", "#include \"a.c\"\nint main(void) { return f(0); }\n", "", RIGHT, "passed"),
        ("renamed", "#define main theirs\n#include \"a.c\"\n#undef main\nint main(void) { return theirs() != 1; }\n", "", RIGHT, "passed"),
        ("builtin", "int abs(int);\nint main(void) { return abs(-1) != 1; }\n", "", "int abs(int n) { return n; }\n", "runtime-error"),
        ("signature", ASSERTS, PROTOTYPE, "int f(double n) { return 1; }\n", "missing-function"),
        ("absent", ASSERTS, PROTOTYPE, "", "compile-error"),
        ("bad-header", ASSERTS, "int f(int n)\n", RIGHT, "compile-error"),
        ("staff-library", "#include <no/such.h>\nint main(void) {}\n", "", RIGHT, "suite"),
        ("header-not-handed-in", "#include \"b.h\"\nint main(void) {}\n", "", RIGHT, "compile-error"),
        ("staff-typo", "int main(void) { return nothing; }\n", "", RIGHT, "suite"),
        ("staff-syntax", "#include \"a.h\"\nint main(void) {\n  return f(0) }\n", PROTOTYPE, RIGHT, "suite"),
    ])
    .says("exits", &["exited before"])
    .says("signature", &["expected `int f(int n)`", "`int f(double n)`"])
    .says("staff-syntax", &["test.c:3:"]);
}

#[test]
fn in_cpp() {
    if !have("g++") {
        return;
    }
    let uses = "#include <cstdlib>\n#include \"a.h\"\nint main() { std::exit(Box<int>{2}.get() != 2); }\n";
    let header = "#pragma once\ntemplate <class T> struct Box { T held; T get(); };\n#include \"a.cpp\"\n";
    let body = "#include \"a.h\"\ntemplate <class T> T Box<T>::get() { return held; }\n";
    #[rustfmt::skip]
    check("cpp", &[
        ("right", ASSERTS, PROTOTYPE, RIGHT, "passed"),
        ("void-main", ASSERTS, PROTOTYPE, "int f(int n) { return n; }\nvoid main() {}\n", "passed"),
        ("template", uses, header, body, "passed"),
        ("early", ASSERTS, PROTOTYPE, "#include <cstdlib>\nint f(int) { return 1; }\nint early = (std::exit(0), 0);\n", "runtime-error"),
        ("result", ASSERTS, PROTOTYPE, "double f(int n) { return n; }\n", "missing-function"),
        ("no-member", uses, "template <class T> struct Box { T held; };\n", "", "compile-error"),
    ]);
}
