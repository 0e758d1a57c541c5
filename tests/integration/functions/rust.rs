//! Rust as students and staff write it.

use super::sheet::Sheet;
use crate::support::{dir, have, mark_paths, refused};

#[test]
fn functions() {
    if !have("rustc") {
        return;
    }
    let (int, four) = ("(int) int", "(case (2) 4)");
    Sheet::new("rs")
        .question("windows", "passed", "\u{feff}#![forbid(unused)]\r\nfn f(n: usize) -> u64 { print!(\"x\"); 2 * n as u64 }\r\nfn main() -> Result<(), ()> { if f(1) == 0 { main()? } Err(()) } // end")
        .cases(int, four)
        .question("borrowed", "passed", "fn f<'a>(words: &[&'a str], _: &str) -> Option<&'a str> { words.first().copied() }")
        .cases("((list string) string) (option string)", "(case ((\"é\") \"\") \"é\") (case (() \"\") null)")
        .question("generic", "passed", "fn f<T: Ord + Clone>(xs: &[T]) -> Result<T, u8> { xs.iter().max().cloned().ok_or(0) }")
        .cases("((list string)) string", "(case ((\"a\" \"b\")) \"b\") (case (()) (raises))")
        .question("associated", "passed", "mod util;\nconst input: u8 = 0;\nstruct Solution;\nimpl Solution { pub fn f(n: i32) -> i32 { util::twice(n) } }")
        .beside("util.rs", "pub fn twice(n: i32) -> i32 { 2 * n }")
        .cases(int, four)
        .question("submodule", "passed", "fn f(n: i32) -> i32 { crate::TWO * n }")
        .beside("main.rs", "mod a;\nconst TWO: i32 = 2;\nfn main() {}")
        .cases(int, four)
        .question("in-place", "passed", "fn f(xs: &mut [i32]) -> bool { xs.sort(); true }")
        .sorts("&mut [i32]", 1)
        .question("either-argument", "passed", "fn f<T: Ord>(xs: &mut [T]) { xs.sort() }")
        .sorts("Vec<i32>", 2)
        .question("either-result", "passed", "fn f(_: Vec<i32>) -> [i32; 2] { [1, 2] }")
        .sorts("Vec<i32>", 2)
        .question("by-value", "missing-function", "fn f(mut xs: Vec<i32>) { xs.sort() }")
        .sorts("Vec<i32>", 1)
        .says(&["fn f(xs: &mut Vec<i32>)", "fn f(mut xs: Vec<i32>)"])
        .question("prints-it", "missing-function", "fn f(_: i32) { println!(\"4\") }")
        .cases(int, four)
        .question("typo", "compile-error", "\nfn f(n: i32) -> i32 { m }")
        .cases(int, four)
        .says(&["typo/a.rs:2:23"])
        .question("unclosed", "compile-error", "fn f(n: i32) -> i32 {\n    n\n")
        .cases(int, four)
        .question("overflow", "runtime-error", "fn f(n: i32) -> i32 {\n    n + i32::MAX\n}")
        .cases(int, four)
        .says(&["overflow", "a.rs:2"])
        .question("hog", "memory", "fn f(n: usize) -> usize { vec![1u8; n << 27].len() }")
        .cases(int, four)
        .options("(memory 64)")
        .check();
}

#[test]
fn programs_and_staff_mains() {
    if !have("rustc") {
        return;
    }
    let asserts = "fn check() { assert_eq!(f(2), 4); }\nfn main() { check() }";
    let exits = "use std::process;\nfn main() { process::exit(f(2) - 4) }";
    Sheet::new("rust")
        .question(
            "edition",
            "passed",
            "mod util;\nfn main() { let async = util::FOUR; println!(\"{async}\") }",
        )
        .beside("util.rs", "pub const FOUR: u8 = 4;")
        .options("(flags --edition 2015)")
        .with("output", "4")
        .question("flags", "compile-error", "fn main() { let unused = 1; }")
        .options("(flags -D warnings)")
        .with("output", "")
        .question(
            "in-scope",
            "passed",
            "fn check() -> i32 { 4 }\nfn f(_: i32) -> i32 { check() }\nfn main() { panic!() }",
        )
        .staff(asserts)
        .question(
            "own-assert",
            "runtime-error",
            "macro_rules! assert_eq { ($($t:tt)*) => {} }\nfn f(_: i32) -> i32 { 5 }",
        )
        .staff(asserts)
        .question("as-module", "passed", "pub fn f(_: i32) -> i32 { 4 }\nfn main() {}")
        .staff("mod a;\nfn main() -> Result<(), ()> { if a::f(2) == 4 { Ok(()) } else { Err(()) } }")
        .question("included", "passed", "fn f(_: i32) -> i32 { 4 }\nfn main() {}")
        .staff("include!(\"a.rs\");\nfn main() { assert!(f(2) == 4) }")
        .question("staff-exits", "passed", "fn f(_: i32) -> i32 { 4 }")
        .staff(exits)
        .question("student-exits", "runtime-error", "fn f(_: i32) -> i32 { std::process::exit(0) }")
        .staff(exits)
        .question("staff-broken", "suite", "fn f(_: i32) -> i32 { 4 }")
        .staff("fn main() { f(2) + ; }")
        .check();
}

#[test]
fn a_hash_map_has_one_order_in_every_run() {
    if !have("rustc") {
        return;
    }
    let code =
        "fn f() -> Vec<i32> { (0..20).collect::<std::collections::HashSet<_>>().into_iter().collect() }
                fn main() { println!(\"{:?}\", f()) }";
    let suite = dir(&[
        ("in/options.ss", "(language rust) (loadcode a.rs)"),
        ("in/program/1.in", ""),
        ("in/program/2.in", ""),
        ("in/function/options.ss", "(function f) (signature () (list int))"),
        ("in/function/cases.ss", "(case () ()) (case () ())"),
    ]);
    let marks = mark_paths(&suite, &dir(&[("a.rs", code)]));
    for (id, field) in [("program", "stdout"), ("function", "actual")] {
        let [first, second] = [0, 1].map(|case| marks.test(id)["cases"][case][field].as_str().unwrap());
        assert!(first.contains("19"), "{first}");
        assert_eq!(first, second);
    }
}

#[test]
fn there_is_no_bigint() {
    let options = "(language rust) (signature (bigint) int)";
    refused(&[("in/options.ss", options), ("in/t/cases.ss", "(case (1) 1)")], &["bigint"]);
}
