//! Java: calling conventions, isolation, programs, staff mains and JUnit.

use crate::support::{Marks, dir, have, mark, mark_paths, refused, repository, runtests};

/// A leaf's id, its options, its `cases.ss`, the student's file and the result wanted.
pub type Row<'a> = (&'a str, &'a str, &'a str, &'a str, &'a str);

/// Marks a leaf for each row, each with a student's file of its own, named after the row.
#[track_caller]
pub fn function_rows(language: &str, extension: &str, rows: &[Row]) -> Marks {
    let suite = dir(&[("in/options.ss", &format!("(language {language}) (function f) (timeout 5)"))]);
    let submission = dir(&[]);
    for (id, options, cases, code, _) in rows {
        suite.write(&format!("in/{id}/options.ss"), format!("(loadcode \"{id}.{extension}\") {options}"));
        suite.write(&format!("in/{id}/cases.ss"), cases);
        submission.write(&format!("{id}.{extension}"), code);
    }
    mark_paths(&suite, &submission).are(&rows.iter().map(|row| (row.0, row.4)).collect::<Vec<_>>())
}

/// Each case's name and its reason, or `passed`.
pub fn outcomes<'a>(marks: &'a Marks, id: &str) -> Vec<(&'a str, &'a str)> {
    let cases = marks.test(id)["cases"].as_array().unwrap().iter();
    cases.map(|case| (case["name"].as_str().unwrap(), case["reason"].as_str().unwrap_or("passed"))).collect()
}

const INT: &str = "(signature (int) int)";
const LIST: &str = "(signature ((list int)) (list int))";
const ONE: &str = "(case (1) 1)";
const THRICE: &str = "(case (1) 1) (case (2) 2) (case (3) 3)";
const LISTS: &str = "(case ((1 0 2)) (1 0 2)) (case (()) ())";

#[test]
fn the_scheme_verifies() {
    if have("javac") {
        runtests(&[&"verify", &repository("schemes/java")]).exits(0);
    }
}

#[test]
fn ordinary_sources_are_accepted() {
    if !have("javac") {
        return;
    }
    #[rustfmt::skip]
    function_rows("java", "java", &[
        ("bare", LIST, LISTS, "List<Integer> f(List<Integer> xs) { return new ArrayList<>(xs); } // end", "passed"),
        ("members", INT, ONE, "import java.io.*;\nprivate static final int K = 1;\nclass Box { int n; }\n\
            public static int f(int x) { Box b = new Box(); b.n = x; return b.n * K; }", "passed"),
        ("any name-2", LIST, LISTS, "package a.b;\npublic class Other { private int[] f(int[] xs) { return xs; } }", "passed"),
        ("windows", INT, ONE, "\u{feff}// é\r\nclass W {\r\n  static int f(int x) { return x; }\r\n}\r\n", "passed"),
        ("overloads", INT, ONE, "class O { long f(long x) { return 0; } int f(int x) { return x; } int f() { return 0; } }", "passed"),
        ("nested", INT, ONE, "class N { static class In { int f(Integer x) { return x; } } }", "passed"),
        ("inherits", INT, ONE, "abstract class B { int f(int x) { return x; } } class C extends B {}", "passed"),
        ("awt", INT, ONE, "import java.awt.*;\nclass A { List unused; int f(int x) { return x; } }", "passed"),
        ("generic", LIST, LISTS, "<T extends Comparable<T>> Deque<T> f(LinkedList<T> xs) { return xs; }", "passed"),
        ("sorts", "(signature ((list int)) void) (in-place #t)", "(case ((2 1)) (1 2))", "void f(int... xs) { Arrays.sort(xs); }", "passed"),
        ("maps", "(signature ((map string (list long))) (map string (list long)))",
            r#"(case ((map ("é\n" (5000000000)))) (map ("é\n" (5000000000))))"#,
            "TreeMap<String, long[]> f(TreeMap<String, long[]> m) { return m; }", "passed"),
        ("tuples", "(signature ((tuple int char)) (tuple char int))", r"(case ((1 #\a)) (#\a 1))",
            "record P(int n, char c) {}\nObject[] f(P p) { return new Object[] {p.c(), p.n()}; }", "passed"),
        ("options", "(signature ((option int)) (option int))", "(case (null) null) (case (2) 2)",
            "Optional<Integer> f(Integer x) { return Optional.ofNullable(x); }", "passed"),
        ("big", "(signature (bigint) bigint)", "(case (-100000000000000000001) 100000000000000000001) (case (-1) 1)",
            "BigInteger f(BigInteger x) { return x.negate(); }", "passed"),
        ("raises", INT, "(case (0) (raises))", "int f(int x) { return 1 / x; }", "passed"),
        ("deep", INT, "(case (100000) 100000)", "int f(int x) { return x == 0 ? 0 : 1 + f(x - 1); }", "passed"),
    ]);
}

#[test]
fn faults_are_named() {
    if !have("javac") {
        return;
    }
    let small = "(signature (int) int) (memory 64)";
    #[rustfmt::skip]
    let marks = function_rows("java", "java", &[
        ("typo", INT, ONE, "int f(int x) {\n    return y;\n}\n", "compile-error"),
        ("unclosed", INT, ONE, "int f(int x) {\n    return x\n}\n", "compile-error"),
        ("absent", INT, ONE, "class A { int g(int x) { return x; } }", "missing-function"),
        ("mistyped", INT, ONE, "int f(String x) { return 1; }", "missing-function"),
        ("throws", INT, ONE, "class A {\n  int f(int x) {\n    return (new int[0])[x];\n  }\n}", "runtime-error"),
        ("initializer", INT, "(case (1) (raises))", "static int k = 1 / 0; static int f(int x) { return x; }", "runtime-error"),
        ("prints", INT, ONE, "int f(int x) { System.out.print(x); System.exit(0); return x; }", "runtime-error"),
        ("equals", INT, ONE, "Object f(int x) { return new Object() { public boolean equals(Object o) { return true; } \
            public String toString() { return \"1\"; } }; }", "wrong-answer"),
        ("cycle", LIST, "(case (()) ())", "Object f(List<Object> xs) { xs.add(xs); xs.add(xs); return xs; }", "wrong-answer"),
        ("recurses", INT, ONE, "int f(int x) { return f(x) + 1; }", "runtime-error"),
        ("floods", "(signature (int) int) (output-limit 0.01)", ONE, "int f(int x) { for (;;) System.out.println(x); }", "output-limit"),
        ("hoards", small, "(case (200) 200)", "static List<byte[]> all = new ArrayList<>();\n\
            int f(int x) { while (all.size() < x) all.add(new byte[1 << 20]); return x; }", "memory"),
        ("fits", small, "(case (50) 50) (case (50) 50) (case (50) 50)",
            "static byte[] kept; int f(int x) { kept = new byte[x << 20]; return x; }", "passed"),
        ("hangs", "(signature (int) int) (timeout 0.5)", THRICE, "int f(int x) { while (x == 2) {} return x; }", "66.67"),
    ]);
    marks
        .says("typo", &["typo.java:2: error: cannot find symbol", "    return y;\n           ^"])
        .says("unclosed", &["unclosed.java:2: error: ';' expected"])
        .says("absent", &["expected int f(int", "found int g(int)"])
        .says("mistyped", &["found int f(String)"])
        .says("throws", &["ArrayIndexOutOfBoundsException", "at A.f(throws.java:3)"])
        .says("initializer", &["by zero"])
        .says("hoards", &["64 MB"]);
}

#[test]
fn no_state_reaches_the_next_case() {
    if !have("javac") {
        return;
    }
    let leaks = [
        ("field", "static int calls;", "calls++ > 0"),
        ("property", "", "System.setProperty(\"seen\", \"yes\") != null"),
        (
            "locale",
            "boolean was = Locale.getDefault() == Locale.FRANCE; { Locale.setDefault(Locale.FRANCE); }",
            "was",
        ),
        (
            "closed",
            "{ System.out.print(1); } boolean was = System.out.checkError(); { System.out.close(); }",
            "was",
        ),
        ("silenced", "boolean was = System.out == null; { System.setOut(null); }", "was"),
        ("threads", "int were = Thread.activeCount(); { new Timer(); }", "were > 1"),
        ("files", "", "!new java.io.File(\"seen\").createNewFile()"),
    ];
    let codes = leaks.map(|(_, set_up, seen)| {
        format!("class A {{ {set_up} int f(int x) throws Exception {{ return {seen} ? -1 : x; }} }}")
    });
    let rows = leaks.iter().zip(&codes).map(|(leak, code)| (leak.0, INT, THRICE, code.as_str(), "passed"));
    function_rows("java", "java", &rows.collect::<Vec<_>>());
}

#[test]
fn programs_run_as_they_do_under_java() {
    if !have("javac") {
        return;
    }
    let main = |name: &str, body: &str| {
        format!("public class {name} {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
    };
    let suite = [
        ("in/options.ss", "(language java) (timeout 5)"),
        ("in/input", "é2\n"),
        ("in/output", "é2\n"),
        ("in/helper/options.ss", "(loadcode \"Echo.java\")"),
        ("in/glob/options.ss", "(loadcode \"app/*.java\")"),
        ("in/raw/options.ss", "(loadcode \"Raw.java\")"),
        ("in/thread/options.ss", "(loadcode \"Late.java\") (args \"é2\")"),
        ("in/code/options.ss", "(loadcode \"Exits.java\") (exit-code 3)"),
        ("in/writes/options.ss", "(loadcode \"Writes.java\") (output-file \"copy\" \"wanted\")"),
        ("in/writes/wanted", "é2\n"),
        ("in/throws/options.ss", "(loadcode \"Throws.java\")"),
        ("in/headless/options.ss", "(loadcode \"Lines.java\")"),
        ("in/strict/options.ss", "(loadcode \"Loose.java\") (flags -Xlint:all -Werror)"),
        ("in/flags/options.ss", "(loadcode \"Echo.java\") (flags --no-such-flag)"),
        ("in/needs/options.ss", "(loadcode \"Echo.java\") (needs java.util no.such.Library)"),
    ];
    let submission = [
        ("Echo.java", main("Echo", "System.out.println(Lines.next());")),
        (
            "Lines.java",
            "class Lines { static String next() { return new java.util.Scanner(System.in).next(); } }".into(),
        ),
        ("Broken.java", "class Broken {".into()),
        ("app/A.java", format!("package app; {}", main("A", "System.out.println(\"é2\");"))),
        ("app/B.java", format!("package app; {}", main("B", "A.main(a);"))),
        (
            "Raw.java",
            main("Raw", "new java.io.FileInputStream(java.io.FileDescriptor.in).transferTo(System.out);"),
        ),
        (
            "Late.java",
            main(
                "Late",
                "Thread first = Thread.currentThread(); new Thread(() -> { \
            while (first.isAlive()) Thread.yield(); System.out.println(a[0]); }).start();",
            ),
        ),
        ("Exits.java", main("Exits", "Echo.main(a); System.exit(3);")),
        (
            "Writes.java",
            main(
                "Writes",
                "Echo.main(a); java.nio.file.Files.writeString(java.nio.file.Path.of(\"copy\"), \"é2\");",
            ),
        ),
        ("Throws.java", main("Throws", "Echo.main(a); throw new IllegalStateException(\"late\");")),
        ("Loose.java", main("Loose", "java.util.List raw = null;")),
    ];
    let submission: Vec<_> = submission.iter().map(|(name, text)| (*name, text.as_str())).collect();
    mark(&suite, &submission)
        .are(&[
            ("helper", "passed"),
            ("glob", "passed"),
            ("raw", "passed"),
            ("thread", "passed"),
            ("code", "passed"),
            ("writes", "passed"),
            ("throws", "runtime-error"),
            ("headless", "missing-function"),
            ("strict", "compile-error"),
            ("flags", "suite"),
            ("needs", "suite"),
        ])
        .says("throws", &["IllegalStateException: late", "Throws.java:1"])
        .says("strict", &["raw type"])
        .says("needs", &["no.such.Library"]);
}

#[test]
fn a_staff_main_passes_only_by_returning() {
    if !have("javac") {
        return;
    }
    let rows = [
        ("returns", "assert Box.twice(2) == 4;", "passed"),
        ("asserts", "assert Box.twice(2) == 5 : \"not five\";", "runtime-error"),
        ("exits", "System.exit(Box.twice(2) == 4 ? 0 : 1);", "passed"),
        ("fails", "System.exit(Box.twice(2) == 5 ? 0 : 1);", "runtime-error"),
        ("leaves", "Box.leave();", "runtime-error"),
        ("lacks", "Box.thrice(2);", "compile-error"),
        ("broken", "Box.twice(2)", "suite"),
    ];
    let suite = dir(&[("in/options.ss", "(language java) (loadcode \"*.java\")")]);
    for (id, body, _) in rows {
        let main = format!("public class Test {{ public static void main(String[] a) {{ {body} }} }}");
        suite.write(&format!("in/{id}/Test.java"), main);
    }
    let code = "package mine;\nclass Box { static int twice(int n) { return 2 * n; }\n\
        static void leave() { java.lang.System.exit(0); } public static void main(String[] a) {} }\n\
        class Test { public static void main(String[] a) {} }\nclass System { static void exit(int code) {} }";
    mark_paths(&suite, &dir(&[("Box.java", code)]))
        .are(&rows.map(|(id, _, want)| (id, want)))
        .says("asserts", &["not five"])
        .says("leaves", &["exited before"]);
}

const JUNIT4: &str = "/usr/share/java/junit4.jar";
const JUNIT5: &str = "/usr/share/java/junit-jupiter-api.jar";

const COUNTER: &str = "public class A { static int calls; static int f(int n) {
    if (n == 1) System.exit(0); while (n == 2) {} return n == 3 ? 0 : n + calls++; } }";

#[test]
fn each_junit_test_is_a_case() {
    if !have("javac") || !have_jar(JUNIT4) || !have_jar(JUNIT5) {
        return;
    }
    let four = "import org.junit.*; import static org.junit.Assert.*;
        public class ATest { int four; @Before public void setUp() { four = 4; }
          @Test public void exits() { A.f(1); }
          @Test public void hangs() { A.f(2); }
          @Test public void wrong() { assertEquals(3, A.f(3)); }
          @Test public void right() { assertEquals(4, A.f(four)); }
          // @Test public void comment() {}
          @Ignore @Test public void ignored() { fail(); }
          @Test(expected = ArithmeticException.class) public void raises() { A.f(1 / A.f(0)); } }";
    let three = "public class Old extends junit.framework.TestCase { public void testF() { assertEquals(4, A.f(4)); } }";
    let base = "import org.junit.jupiter.api.*;
        abstract class Base { @Test void inherited() { Assertions.assertEquals(4, A.f(4)); } }";
    let five = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*; import static org.junit.jupiter.api.Assertions.*;
        class ATest extends Base {
          @ParameterizedTest @ValueSource(ints = {1, 3, 4, 5}) void each(int n) { assertEquals(n, A.f(n)); }
          static int[] numbers() { return new int[] {0, 3}; }
          @ParameterizedTest @MethodSource(\"numbers\") void all(int n) { assertEquals(n, A.f(n)); }
          @Disabled @Test void disabled() { fail(); }
          @Nested class Inner { @Test void right() { assertEquals(4, A.f(4)); } } }";
    let suite = dir(&[
        ("in/options.ss", "(language java) (loadcode \"A.java\") (timeout 2)"),
        ("in/four/options.ss", &format!("(unit \"ATest.java\" \"Old.java\") (classpath \"{JUNIT4}\")")),
        ("in/four/ATest.java", four),
        ("in/four/Old.java", three),
        ("in/five/options.ss", &format!("(unit \"Base.java\" \"ATest.java\") (classpath \"{JUNIT5}\")")),
        ("in/five/Base.java", base),
        ("in/five/ATest.java", five),
        ("in/jarless/options.ss", &format!("(unit \"../five/ATest.java\") (classpath \"{JUNIT4}\")")),
        ("in/copied/options.ss", "(unit \"../four/Old.java\") (classpath \"junit.jar\" \"hamcrest.jar\")"),
    ]);
    std::fs::copy(JUNIT4, suite.join("in/copied/junit.jar")).unwrap();
    std::fs::copy("/usr/share/java/hamcrest.jar", suite.join("in/copied/hamcrest.jar")).unwrap();
    let marks = mark_paths(&suite, &dir(&[("A.java", COUNTER), ("ATest.java", "class ATest {}")]));
    let marks = marks.are(&[("four", "50"), ("five", "57.14"), ("jarless", "suite"), ("copied", "passed")]);
    assert_eq!(
        outcomes(&marks, "four"),
        [
            ("ATest.exits", "runtime-error"),
            ("ATest.hangs", "timeout"),
            ("ATest.wrong", "wrong-answer"),
            ("ATest.right", "passed"),
            ("ATest.raises", "passed"),
            ("Old.testF", "passed"),
        ]
    );
    assert_eq!(
        outcomes(&marks, "five"),
        [
            ("ATest.each[1]", "runtime-error"),
            ("ATest.each[2]", "wrong-answer"),
            ("ATest.each[3]", "passed"),
            ("ATest.each[4]", "passed"),
            ("ATest.all", "wrong-answer"),
            ("ATest.inherited", "passed"),
            ("ATest.Inner.right", "passed"),
        ]
    );
}

fn have_jar(path: &str) -> bool {
    // `have` skips or fails on what is absent, and a jar is never a program.
    std::path::Path::new(path).exists() || have(path)
}

#[test]
fn a_unit_test_needs_tests_and_a_classpath() {
    let options = ("in/t/options.ss", "(language java) (loadcode \"A.java\") (unit \"T.java\")");
    refused(&[options, ("in/t/T.java", "class T { void helper() {} }")], &["no JUnit tests"]);
    refused(&[options, ("in/t/T.java", "class T { @Test void t() {} }")], &["classpath"]);
}

#[test]
fn the_warm_compiler_carries_nothing_between_students() {
    if !have("javac") {
        return;
    }
    let suite = dir(&[
        ("in/options.ss", "(language java) (loadcode \"A.java\") (function f) (signature (int) int)"),
        ("in/t/cases.ss", ONE),
    ]);
    let user = "class A { int f(int x) { return Helper.same(x); } }";
    let helper = "class Helper { static int same(int x) { return x; } }";
    let handins = dir(&[
        ("a/A.java", user),
        ("a/Helper.java", helper),
        ("b/A.java", user),
        ("c/A.java", user),
        ("c/Helper.java", helper),
    ]);
    let results = dir(&[]);
    runtests(&[&"class", &suite, &handins, &"--out", &results.join("out"), &"-j1"]).exits(0);
    let reason = |student: &str| {
        let record: serde_json::Value =
            serde_json::from_str(&results.read(&format!("out/{student}/record.json"))).unwrap();
        record["tests"][0]["reason"].as_str().unwrap_or("passed").to_owned()
    };
    assert_eq!(["a", "b", "c"].map(reason), ["passed", "compile-error", "passed"]);
}

#[test]
fn a_composed_annotation_marks_a_test() {
    if !have("javac") || !have_jar(JUNIT5) {
        return;
    }
    let options = format!("(language java) (loadcode A.java) (classpath {JUNIT5:?}) (unit T.java)");
    let graded = "import java.lang.annotation.*;
        @Retention(RetentionPolicy.RUNTIME) @org.junit.jupiter.api.Test @interface Graded {}";
    let tests =
        "import java.lang.annotation.*; @Retention(RetentionPolicy.RUNTIME) @Graded @interface Hard {}
        class T { @Graded void a() { new A(); } @Hard void b() { throw new Error(); } }";
    let suite =
        [("in/t/options.ss", options.as_str()), ("in/t/T.java", tests), ("provided/Graded.java", graded)];
    mark(&suite, &[("A.java", "class A {}")]).are(&[("t", "partial")]);
}
