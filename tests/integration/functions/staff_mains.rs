//! A staff main is judged alike whatever runs it.

use crate::support::{have, mark};

#[test]
fn printing_the_expected_output_and_exiting_fails() {
    #[rustfmt::skip]
    let rows = [
        ("gcc", "c", ("test.c", "void f(void);\nint main(void) { f(); }"),
            ("a.c", "#include <stdio.h>\n#include <stdlib.h>\nint syscall;\nvoid f(void) { puts(\"ok\"); SPOT; }"), "exit(0)"),
        ("javac", "java", ("Test.java", "class Test { public static void main(String[] a) { A.f(); } }"),
            ("A.java", "class A { static void f() { System.out.println(\"ok\"); SPOT; } }"), "System.exit(0)"),
        ("node", "js", ("test.js", "require('./a.js').f()"),
            ("a.js", "function f() { console.log('ok'); SPOT }"), "process.exit(0)"),
    ];
    for (_, language, (main, staff), (file, code), exit) in rows.into_iter().filter(|row| have(row.0)) {
        let (options, main) = (format!("(language {language}) (loadcode {file})"), format!("in/{main}"));
        let suite = [
            ("in/options.ss", options.as_str()),
            (&main, staff),
            ("in/strict/output", "ok"),
            ("in/any/output", "ok"),
            ("in/any/options.ss", "(exit-code any)"),
        ];
        mark(&suite, &[(file, &code.replace("SPOT", ""))]).are(&[("any", "passed"), ("strict", "passed")]);
        mark(&suite, &[(file, &code.replace("SPOT", exit))])
            .are(&[("any", "passed"), ("strict", "runtime-error")]);
    }
}

#[test]
fn the_solution_shows_whose_error_it_is() {
    if !have("gcc") {
        return;
    }
    let (header, code) = ("struct box { int n; };\nint f(void);", "int f(void) { return 0; }");
    let suite = [
        ("in/options.ss", "(language c) (loadcode \"*.c\")"),
        ("in/sound/test.c", "#include \"a.h\"\nint main(void) { struct box b; return b.n = f(); }"),
        ("in/typo/test.c", "#include \"a.h\"\nint main(void) { return zreo; }"),
        ("solution/a.h", header),
        ("solution/a.c", code),
    ];
    // The student's own program is broken too, and no test uses it.
    let handin = |header| [("a.h", header), ("a.c", code), ("main.c", "int main(void) { return oops; }")];
    mark(&suite, &handin(header)).are(&[("sound", "passed"), ("typo", "error")]);
    mark(&suite, &handin("struct box { int m; };")).are(&[("sound", "compile-error"), ("typo", "error")]);
}
