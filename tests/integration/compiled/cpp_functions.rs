//! Function cases in C++.

use super::{functions, json};
use crate::support::{have, mark};

const ONE: &str = "(case (1) 1)";
const LAST: &str = "(signature ((list int)) int) (case ((1 2)) 2)";
const SORTED: &str = "(signature ((list int)) void) (in-place #t) (case ((2 1)) (1 2))";

#[test]
fn ordinary_source_passes() {
    if !have("g++") {
        return;
    }
    let strict = "(flags -std=c++11 -Wall -Wextra -Werror -pedantic -Wold-style-cast -Wshadow) (case (1) 1)";
    #[rustfmt::skip]
    functions("cpp", &[
        ("bare", "int count;\nint f(const std::vector<int> &v) { return v.back() + count; }", LAST, "passed"),
        ("unqualified", "void f(vector<int> &v) { sort(v.begin(), v.end()); cout << 1; }", SORTED, "passed"),
        ("void-main", "static int f(int n, int more = 0) { return n + more; }\nvoid main() { if (!f(1)) main(); return; }", ONE, "passed"),
        ("auto-main", "auto f(int &&n) noexcept -> int { return n; }\nauto main() -> int {}", ONE, "passed"),
        ("class", "class Solution { int seen = 0; public: int f(vector<int>& v) { return v.at(1) + seen++; } };", LAST, "passed"),
        ("outside", "namespace a { using num = int; struct S { num f(num) const; }; num S::f(num n) const { return n; } }", ONE, "passed"),
        ("named", "struct A { static int f(int) { return 0; } };\nstruct B { static int f(int n) { return n; } };",
            "(function B::f) (case (1) 1)", "passed"),
        ("overloads", "int f(double) { return 0; }\nint f(const char *) { return 0; }\nint f(int n) { return n; }", ONE, "passed"),
        ("template", "template <class T> int f(const T &v) { return v.back(); }", LAST, "passed"),
        ("lambda", "auto f = [](int n) { return n; };", ONE, "passed"),
        ("macros", "#define int long long\n#define size 9\nint f(int n) { return n; }\nsigned main() {}", ONE, "passed"),
        ("pointer", "int f(const int xs[], int n) { return xs[n - 1]; }", LAST, "passed"),
        ("json-array", "int *f(int *xs) { return xs + 1; }", &json(&[("int*", "[1, 2]")], ("int*", "[2]"), 0), "passed"),
        ("strict", "int f(int n) { return n; }\n", strict, "passed"),
        ("containers", "unordered_map<string, pair<int, bool>> f(string_view s, set<int> xs, vector<bool> b) {\n\
            return {{string(s), {*xs.begin(), b[0]}}}; }",
            r#"(signature (string (list int) (list bool)) (map string (tuple int bool))) (case ("a\0" (3 2) (#t)) (map ("a\0" (2 #t))))"#, "passed"),
        ("throws", "int f(int n) { if (n) throw n; throw std::invalid_argument(\"zero\"); }", "(case (0) (raises)) (case (1) (raises))", "passed"),
    ]);
}

#[test]
fn wrong_code_fails_for_its_own_reason() {
    if !have("g++") {
        return;
    }
    let max = "(function max) (signature (int int) int) (case (1 2) 2)";
    #[rustfmt::skip]
    functions("cpp", &[
        ("std-max", "#include <iostream>\nusing namespace std;\nlong max(long a, long) { return a; }", max, "wrong-answer"),
        ("no-max", "#include <iostream>\nusing std::max;\nint main() { return max(1, 2); }", max, "missing-function"),
        ("max-parameter", "int g(int max) { return max; }", max, "missing-function"),
        ("copy", "void f(vector<int> v) { sort(v.begin(), v.end()); }", SORTED, "wrong-answer"),
        ("equal", "struct Any { template <class T> bool operator==(T) const { return true; } };\nAny f(int) { return {}; }", ONE, "missing-function"),
        ("text", "const char *f(int) { return \"1\"; }", ONE, "missing-function"),
        ("truth", "bool f(int) { return true; }", ONE, "wrong-answer"),
        ("throws", "int f(int n) { return vector<int>().at(n); }", ONE, "runtime-error"),
        ("huge", "int f(int n) { return vector<char>(1ull << 60).size(); }", "(case (1) (raises))", "memory"),
        ("syntax", "int f(vector<int> v) {\n  return v.last();\n}", LAST, "compile-error"),
        ("instance", "template <class T> int f(T n) {\n  return n.last();\n}", ONE, "compile-error"),
        ("old", "int f(int n) { return n; }", "(flags -std=c++98) (case (1) 1)", "suite"),
    ])
    .says("equal", &["expected `int f(int arg1)`", "`Any f(int)` (equal.cpp:2)"])
    .says("throws", &["std::out_of_range"])
    .says("syntax", &["syntax.cpp:2:", "last"])
    .says("instance", &["instance.cpp:2:"]);
}

#[test]
fn a_header_may_hold_the_function() {
    if have("g++") {
        let top = "(language c++) (loadcode a.hpp) (function f) (signature (int) int)";
        let code = [
            ("a.hpp", "#pragma once\n#include \"a.tpp\"\n"),
            ("a.tpp", "inline int f(int n) { return n; }\n"),
        ];
        mark(&[("in/options.ss", top), ("in/t/cases.ss", ONE)], &code).are(&[("t", "passed")]);
    }
}

#[test]
fn slips_are_named() {
    if !have("g++") {
        return;
    }
    #[rustfmt::skip]
    functions("cpp", &[
        ("no-return", "std::string f(std::string s) { s += 'a'; }", r#"(signature (string) string) (case ("") "a")"#, "runtime-error"),
        ("deduced", "auto g() {}\nint f(int n) { [] { return g(); }(); return n; }", "(case (1) 1)", "passed"),
        ("private", "class S { int f(int n) { return n; } };", "(case (1) 1)", "missing-function"),
        ("global", "int syscall;\nconstexpr int f(int n) { if (n) return n; else return 0; }", "(case (1) 1)", "passed"),
    ])
    .says("no-return", &["without returning a value"])
    .says("private", &["not public"]);
}
