//! The memory checkers, under each means of confinement.

use crate::sandbox::{Kernel, on};
use crate::support::{dir, finish, have};

const CODE: &str = "#include <stdlib.h>\nint *f(int *xs, int n, int *length) {\n\
    int *own = malloc(sizeof *own);\n *length = 1; *own = xs[0];\n\
    if (xs[0] == 1) for (int i = 0; i < 9; i++) { void *volatile lost = malloc(8); }\n\
    if (xs[0] == 2) xs[n] = 0;\n\
    if (xs[0] == 3) free(own);\n\
    if (xs[0] == 4) *own += n + 2147483647;\n return own;\n}\n";

fn check(checker: &str, overflow: &str) {
    let verdicts = [
        ("tidy", "passed"),
        ("leaks", "memory-error"),
        ("overruns", "memory-error"),
        ("dangles", "memory-error"),
        ("overflows", overflow),
    ];
    let top = format!(
        "(language c) (function f) (signature ((list int)) (list int)) (memcheck {checker}) (memory 64)"
    );
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        let suite = dir(&[("in/options.ss", &top)]);
        for (n, (id, _)) in verdicts.iter().enumerate() {
            suite.write(&format!("in/{id}/cases.ss"), format!("(case (({n})) ({n}))"));
        }
        finish(&mut machine.runtests(&[&suite, &dir(&[("a.c", CODE)]), &"--format=json"]))
            .marks()
            .are(&verdicts)
            .says("leaks", &["a.c:5"])
            .says("overruns", &["a.c:6"]);
    });
}

#[test]
fn asan() {
    if have("gcc") {
        check("asan", "memory-error");
    }
}

#[test]
fn valgrind() {
    if have("gcc") && have("valgrind") {
        check("valgrind", "wrong-answer");
    }
}
