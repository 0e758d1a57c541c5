//! Go's, GHC's and Rust's toolchains work under each means of confinement, and see no more than it allows.

use crate::sandbox::{Kernel, on};
use crate::support::{finish, have};

/// A language, its toolchain, a right answer, and one that takes its answer from the file `CANARY`.
const ROWS: [(&str, &str, &str, &str); 3] = [
    (
        "go",
        "go",
        "func f(n int) int { return 2 * n }",
        "func f(int) int { text, _ := os.ReadFile(\"CANARY\"); return 2 * len(text) }",
    ),
    ("haskell", "ghc", "f n = 2 * n", "{-# LANGUAGE CPP #-}\nf _ =\n#include \"CANARY\"\n"),
    ("rust", "rustc", "fn f(n: i32) -> i32 { 2 * n }", "fn f(_: i32) -> i32 { include!(\"CANARY\") }"),
];

#[test]
fn compilers_work_confined_and_cannot_read_the_suite() {
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        for (language, tool, right, prying) in ROWS {
            // An ordinary user has no way into the home that holds this user's rustup.
            let mut look_up = machine.program("sh");
            if !have(tool) || finish(look_up.args(["-c", "command -v $0", tool])).code != 0 {
                continue;
            }
            let [a, b] = ["a", "b"].map(|stem| super::file_for(language, stem));
            let suite = machine.dir(&[
                ("in/options.ss", &format!("(language {language}) (function f) (signature (int) int)")),
                ("in/cases.ss", "(case (2) 4)"),
                ("in/right/options.ss", &format!("(loadcode {a:?})")),
                ("in/prying/options.ss", &format!("(loadcode {b:?})")),
                ("solution/canary", " 4"),
            ]);
            let prying = prying.replace("CANARY", &suite.join("solution/canary").to_string_lossy());
            let submission = machine.dir(&[(&a, right), (&b, &prying)]);
            finish(&mut machine.runtests(&[&suite, &submission, &"--format=json"])).marks().are(&[
                ("right", "passed"),
                ("prying", if language == "go" { "wrong-answer" } else { "compile-error" }),
            ]);
        }
    });
}
