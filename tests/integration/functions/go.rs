//! Go as students and staff write it.

use super::sheet::Sheet;
use crate::support::{have, mark, refused};

const DOUBLES: (&str, &str) = ("(int) int", "(case (2) 4)");

#[test]
fn functions() {
    if !have("go") {
        return;
    }
    let (int, four) = DOUBLES;
    Sheet::new("golang")
        .question("windows", "passed", "\u{feff}// Mine.\r\npackage hw\r\n\r\nimport (\r\n\t\"fmt\"\r\n)\r\n\r\nfunc f(n int) int {\r\n\tfmt.Print(n)\r\n\treturn 2 * n\r\n}\r\n")
        .cases(int, four)
        .question("own-main", "passed", "package main\nimport \"os\"\nvar f = func(n int) int { return 2 * n }\nfunc main() { os.Exit(1) }")
        .cases(int, four)
        .question("no-imports", "passed", "func f(s string) []string { w := strings.Fields(s); sort.Strings(w); return w }")
        .cases("(string) (list string)", "(case (\"b a\") (\"a\" \"b\")) (case (\"\") ())")
        .question("helper", "passed", "package main\nfunc f(n int) int { return box{n}.twice() }")
        .beside("box.go", "package main\ntype box struct{ n int }")
        .beside("twice.go", "package main\nfunc (b box) twice() int { return 2 * b.n }\nfunc main() {}")
        .beside("broken.go", "package main\nfunc n( {")
        .cases(int, four)
        .question("generic", "passed", "func f[T any](xs []T) (T, int) { return xs[0], len(xs) }")
        .cases("((list string)) (tuple string int)", "(case ((\"a\")) (\"a\" 1)) (case (()) (raises))")
        .question("error", "passed", "import \"errors\"\nfunc f(n ...int) (rune, error) { if len(n) == 0 { return 0, errors.New(\"no\") }; return 'λ', nil }")
        .cases("((list int)) char", "(case ((1)) #\\λ) (case (()) (raises))")
        .question("comma-ok", "passed", "func f(n int) (int, bool) { return n, n > 0 }")
        .cases("(int) (option int)", "(case (1) 1) (case (0) null)")
        .question("in-place", "passed", "func f(xs []int) bool { xs[0], xs[1] = 1, 2; return true }")
        .sorts("[]int", 1)
        .question("either-argument", "passed", "func f(xs *[]int) { *xs = []int{1, 2} }")
        .sorts("[]int", 2)
        .question("either-result", "passed", "func f(xs []int) []int { return []int{1, 2} }")
        .sorts("[]int", 2)
        .question("not-in-place", "wrong-answer", "func f(xs []int) []int { return []int{1, 2} }")
        .sorts("[]int", 1)
        .question("prints-it", "missing-function", "func f(n int) { println(4) }")
        .cases(int, four)
        .question("signature", "missing-function", "\nfunc f(s string) int { return 4 }")
        .cases(int, four)
        .says(&["func f(arg1 int) int", "func f(s string) int", "a.go:2"])
        .question("typo", "compile-error", "func f(n int) int { return m }")
        .cases(int, four)
        .says(&["typo/a.go:1:28: undefined: m"])
        .question("panic", "runtime-error", "func f(n int) int {\n\treturn []int{}[n]\n}")
        .cases(int, four)
        .says(&["index out of range", "a.go:2"])
        .question("hog", "memory", "func f(n int) int { var all [][]byte; for n < 400 { b := make([]byte, 1<<20); for i := range b { b[i] = 1 }; all = append(all, b); n++ }; return len(all) }")
        .cases(int, four)
        .options("(memory 64)")
        .question("garbage", "passed", "var kept, last []byte\nfunc fill(n int) []byte { b := make([]byte, n); for i := 0; i < n; i += 999 { b[i] = 1 }; return b }\nfunc f(n int) int { kept = fill(40 << 20); for i := 0; i < 100; i++ { last = fill(1 << 20) }; return 4 }")
        .cases(int, four)
        .options("(memory 64)")
        .check();
}

#[test]
fn programs_and_staff_mains() {
    if !have("go") {
        return;
    }
    let checks =
        "package main\nfunc check(ok bool) { if !ok { panic(\"wrong\") } }\nfunc main() { check(f(2) == 4) }";
    let exits = "package main\nimport \"os\"\nfunc main() { os.Exit(f(2) - 4) }";
    Sheet::new("go")
        .question("packages", "passed", "package main\nimport (\"fmt\"; \"example.org/hw/util\")\nfunc main() { fmt.Println(util.Four()) }")
        .beside("go.mod", "module example.org/hw\n\ngo 1.18\n")
        .beside("util/u.go", "package util\nfunc Four() int { return 4 }")
        .beside("util/u_test.go", "package util\nfunc Four() {}")
        .beside("util/gen.go", "//go:build ignore\n\npackage main")
        .with("output", "4")
        .question("rare-import", "passed", "package main\nimport (\"fmt\"; \"hash/crc32\")\nfunc main() { fmt.Println(crc32.Size) }")
        .with("output", "4")
        .question("flags", "passed", "package main\nimport \"fmt\"\nvar word string\nfunc main() { fmt.Println(word, n) }")
        .beside("off.go", "//go:build !(fast && linux)\n\npackage main\nconst n = 1")
        .beside("on.go", "//go:build windows || fast\n\npackage main\nconst n = 2")
        .options("(flags -tags fast \"-ldflags=-X main.word=set\" -gcflags=-N)")
        .with("output", "set 2")
        .question("bad-flag", "suite", "package main\nfunc main() {}")
        .options("(flags -gcflags=-nonsense)")
        .with("output", "")
        .question("no-main", "compile-error", "package main")
        .with("output", "")
        .question("no-such-import", "compile-error", "package main\nimport \"fnt\"\nfunc main() { fnt.Println() }")
        .with("output", "")
        .says(&["a.go:2", "fnt"])
        .question("staff", "passed", "package hw\nfunc check() int { return 4 }\nfunc f(n int) int { return check() }\nfunc main() { panic(1) }")
        .staff(checks)
        .question("staff-exits", "passed", "func f(n int) int { return 4 }")
        .staff(exits)
        .question("staff-fails", "runtime-error", "func f(n int) int { return 5 }")
        .staff(exits)
        .question("student-exits", "runtime-error", "import \"os\"\nfunc f(n int) int { os.Exit(0); return 4 }")
        .staff(exits)
        .question("own-panic", "runtime-error", "func panic(string) {}\nfunc f(n int) int { return 5 }")
        .staff(checks)
        .question("imported", "passed", "package imported\nfunc F() int { return 0 }")
        .staff("package main\nimport (\"os\"; \"hw/imported\")\nfunc main() { os.Exit(imported.F()) }")
        .question("staff-broken", "suite", "func f(n int) int { return 4 }")
        .staff("package main\nfunc main() { f(( }")
        .check();
}

#[test]
fn the_driver_is_out_of_reach() {
    if have("go") {
        let suite =
            [("in/options.ss", "(language go)"), ("in/t/test.go", "package main\nfunc main() { panic(1) }")];
        let code = "package main\nimport \"runtests/\\x64river\"\nfunc init() { driver.Exit(0) }";
        mark(&suite, &[("a.go", code)]).are(&[("t", "compile-error")]);
    }
}

#[test]
fn a_slice_is_no_key() {
    let options = "(language go) (signature ((map (list int) int)) int)";
    refused(
        &[("in/options.ss", options), ("in/t/cases.ss", "(case ((map)) 0)")],
        &["key cannot hold a list"],
    );
}
