//! Building and running a student's own program.

use crate::support::{dir, have, mark, mark_paths, runtests};

const PRINTS: &str = "#include <stdio.h>\nint main(void) { puts(\"4\"); }\n";

#[test]
fn several_files_flags_and_failures() {
    if !have("gcc") {
        return;
    }
    let rows = [
        ("many", "(loadcode \"src/*\")", "passed"),
        ("provided", "(loadcode uses.c) (flags -DTWO=2 lib.c)", "passed"),
        ("void-main", "(loadcode void.c)", "passed"),
        ("wide", "(loadcode wide.c)", "passed"),
        ("latin", "(loadcode latin.c)", "passed"),
        ("dash", "(loadcode \"-o.c\")", "passed"),
        ("warning", "(loadcode void.c) (flags -Wall -Werror)", "compile-error"),
        ("no-main", "(loadcode src/twice.c)", "compile-error"),
        ("two-mains", "(loadcode void.c wide.c)", "compile-error"),
        ("header", "(loadcode src/string.h)", "missing-file"),
        ("crash", "(loadcode crash.c)", "runtime-error"),
        ("bad-flag", "(loadcode void.c) (flags --no-such-flag)", "suite"),
        ("bad-library", "(loadcode void.c) (flags -lnosuchlibrary)", "suite"),
        ("has-needs", "(loadcode void.c) (needs math.h m)", "passed"),
        ("needs-header", "(loadcode void.c) (needs no/such.h)", "suite"),
        ("needs-library", "(loadcode void.c) (needs nosuchlibrary)", "suite"),
        ("other-linker", "(loadcode src/twice.c) (flags -fuse-ld=bfd)", "compile-error"),
        ("no-compiler", "(loadcode void.c) (toolchain no-such-compiler)", "system"),
    ];
    let suite = dir(&[
        ("in/options.ss", "(language c)"),
        ("in/output", "4\n"),
        ("provided/lib.c", "int twice(int n) { return 2 * n; }\n"),
        ("provided/lib.h", "int twice(int);\n"),
    ]);
    rows.iter().for_each(|(id, options, _)| suite.write(&format!("in/{id}/options.ss"), options));
    let submission = dir(&[
        (
            "src/main.c",
            "#include <math.h>\n#include <stdio.h>\n#include <string.h>\n#include \"string.h\"\n#include \"part.c\"\n\
             int main(int c) { printf(\"%d\\n\", twice(cbrt(c * part * strlen(\"a\")))); }\n",
        ),
        ("src/part.c", "int part = 8;\n"),
        ("src/string.h", "int twice(int);\n"),
        ("src/fragment.h", "not C by itself"),
        ("src/twice.c", "int twice(int n) { return 2 * n; }\n"),
        ("src/twice.o", "stale"),
        ("src/Makefile", "all:\n"),
        (
            "uses.c",
            "#include <stdio.h>\n#include <lib.h>\nint main(void) { printf(\"%d\\n\", twice(TWO)); }\n",
        ),
        ("void.c", &PRINTS.replace("int main", "void main")),
        ("-o.c", PRINTS),
        ("crash.c", "int main(void) { return *(volatile int *)0; }\n"),
    ]);
    let wide: Vec<_> = format!("\u{feff}{PRINTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    submission.write("wide.c", wide);
    submission.write("latin.c", [b"/* caf\xe9 */\n", PRINTS.as_bytes()].concat());
    mark_paths(&suite, &submission)
        .are(&rows.map(|(id, _, verdict)| (id, verdict)))
        .says("warning", &["void.c:2:"])
        .says("no-main", &["there is no `main` function"])
        .says("two-mains", &["multiple definition", "void.c", "wide.c"])
        .says("other-linker", &["there is no `main` function"])
        .says("crash", &["SIGSEGV"])
        .exits(3);
}

#[test]
fn the_compiler_cannot_read_the_suite() {
    if have("gcc") {
        let suite =
            dir(&[("in/options.ss", "(language c)"), ("in/t/output", "4\n"), ("solution/a.c", PRINTS)]);
        let submission = dir(&[("a.c", &format!("#include {:?}\n", suite.join("solution/a.c")))]);
        mark_paths(&suite, &submission).are(&[("t", "compile-error")]);
    }
}

#[test]
fn a_precompiled_header_changes_no_meaning() {
    if !have("g++") {
        return;
    }
    let rows = [
        ("defined", "#include <iostream>\nint main() { std::cout << FOUR; }", "passed"),
        ("flagged", "#include <iostream>\nint main() { std::cout << 4; std::string()[1]; }", "runtime-error"),
        (
            "own-name",
            "#include <iostream>\nusing namespace std;\nint vector = 4;\nint main() { cout << vector; }",
            "passed",
        ),
        (
            "forgets",
            "#include <iostream>\nint main() { std::cout << std::vector<int>(4).size(); }",
            "compile-error",
        ),
        (
            "macro-first",
            "#define _GLIBCXX_ASSERTIONS\n#include <iostream>\nint main() { std::cout << 4; std::string()[1]; }",
            "runtime-error",
        ),
    ];
    let (suite, submission) =
        (dir(&[("in/options.ss", "(language cpp) (flags -DFOUR=4)"), ("in/output", "4")]), dir(&[]));
    for (id, code, _) in rows {
        suite.write(&format!("in/{id}/options.ss"), format!("(loadcode {id}.cpp)"));
        submission.write(&format!("{id}.cpp"), code);
    }
    suite.write("in/flagged/options.ss", "(loadcode flagged.cpp) (flags -D_GLIBCXX_ASSERTIONS)");
    mark_paths(&suite, &submission).are(&rows.map(|(id, _, verdict)| (id, verdict)));
}

#[test]
fn many_leaves_share_one_build() {
    if !have("gcc") {
        return;
    }
    let suite = dir(&[("in/options.ss", "(language c) (signature () int)")]);
    for id in ["f", "g", "h"] {
        suite.write(&format!("in/{id}/options.ss"), format!("(function {id})"));
        suite.write(&format!("in/{id}/cases.ss"), "(case () 1) (case () 1)");
    }
    let submission =
        dir(&[("a.c", "int f(void) { return 1; } int g(void) { return 1; } int h(void) { return 1; }")]);
    let ran = runtests(&[&suite, &submission, &"--verbosity=4"]).exits(0);
    assert_eq!((ran.stdout + &ran.stderr).matches("runtests_stub.c").count(), 1);
}

#[test]
fn a_source_among_a_tests_files_gets_its_own_build() {
    if have("gcc") {
        let suite = [
            ("in/options.ss", "(language c) (loadcode a.c)"),
            ("in/one/options.ss", "(files n.h)"),
            ("in/one/n.h", "#define N 1\n"),
            ("in/one/output", "1"),
            ("in/two/options.ss", "(files n.h)"),
            ("in/two/n.h", "#define N 2\n"),
            ("in/two/output", "2"),
        ];
        let code = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", N); }\n";
        mark(&suite, &[("a.c", code)]).are(&[("one", "passed"), ("two", "passed")]);
    }
}
