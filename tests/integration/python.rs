//! Python programs and scripts.

use std::process::Command;

use crate::support::{Marks, dir, finish, mark, mark_paths, refused, runtests};

const OPTIONS: &str = "(language python) (loadcode a.py) (timeout 1)";

/// Marks `code` with a script test for each row of name, `test.py` and expected outcome.
fn scripts(options: &str, code: &str, rows: &[(&str, &str, &str)]) -> Marks {
    let suite =
        dir(&[("in/options.ss", &format!("{OPTIONS} {options}")), ("provided/helper.py", "ZERO = 0\n")]);
    rows.iter().for_each(|(name, script, _)| suite.write(&format!("in/{name}/test.py"), script));
    mark_paths(&suite, &dir(&[("a.py", code)]))
        .are(&rows.iter().map(|row| (row.0, row.2)).collect::<Vec<_>>())
}

#[test]
fn a_forked_program_behaves_as_python_itself_does() {
    let programs = [
        "import sys, os\nprint(__name__, sys.argv, os.path.basename(__file__), sys.path[0] == os.getcwd(), sorted(globals()))",
        "'''Doc.'''\nimport __main__, pickle\nclass P: pass\nprint(__doc__, __main__.P is P, type(pickle.loads(pickle.dumps(P()))))",
        "import atexit\natexit.register(print, 'last')\nprint('first')",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
        "class A:\n  def __del__(self): print('gone')\na = A()",
        "import os\nout = os.fdopen(os.dup(1), 'w')\nout.write('never closed')",
        "import sys\nprint('said', end='')\nsys.exit('a message')",
        "import sys\nsys.exit(259)",
        "print('before')\n1 / 0",
        "import sys\nprint('a')\nsys.stdout.close()",
        "import os\nprint(os.open('a.py', 0))",
        "def f(n): return n and f(n - 1)\nprint(f(995))",
        "import queue\nprint(queue.MINE)",
        "import sys\nprint(sys.stdout.encoding, sys.stdin.isatty(), repr(sys.stdin.read()), 'é')",
    ];
    let suite = dir(&[("in/options.ss", "(language python) (compare exact)")]);
    for (index, program) in programs.iter().enumerate() {
        let name = format!("p{index}.py");
        // Only the program that wants it has a file named like a standard module.
        let own = dir(&[(&name, program), ("a.py", "")]);
        if program.contains("MINE") {
            own.write("queue.py", "MINE = 1");
        }
        let mut python = Command::new("python3");
        python
            .args([&name, "x y"])
            .current_dir(own.path())
            .env("PYTHONUTF8", "1")
            .stdin(std::process::Stdio::null());
        let real = finish(&mut python);
        suite.write("in/t/options.ss", format!("(loadcode {name}) (args \"x y\") (exit-code {})", real.code));
        suite.write("in/t/output", real.stdout);
        mark_paths(&suite, &own).are(&[("t", "passed")]);
    }
}

#[test]
fn errors_show_the_students_lines_and_none_of_ours() {
    let suite = [("in/options.ss", OPTIONS), ("in/t/output", "")];
    let marks = mark(&suite, &[("a.py", "def f():\n    return 1 / 0\nf()\n")]).are(&[("t", "runtime-error")]);
    let stderr = marks.test("t")["cases"][0]["stderr"].as_str().unwrap();
    assert!(stderr.contains("line 2, in f") && !stderr.contains("_runtests"), "{stderr}");
    mark(&suite, &[("a.py", "x = 1\ndef f(:\n")])
        .are(&[("t", "compile-error")])
        .says("t", &["a.py, line 2", "def f(:"]);
    mark(&suite, &[("a.py", "x = '\0'")]).are(&[("t", "compile-error")]);
    mark(&suite, &[("a.py", "x = 'x' * 2**50")]).are(&[("t", "memory")]);
    scripts("", "def f(n):\n    return f(n)\n", &[("t", "result = f(1)\nexpected = 1", "runtime-error")])
        .says("t", &["f(1): RecursionError", "a.py, line 2, in f: return f(n)"]);
}

#[test]
fn scripts_compare_outside_and_cannot_be_talked_into_passing() {
    let code = "import helper, os, builtins\nprint('loading')\nname = input('Name? ')\nexit()\nseen = []\nresult = expected = 1\n\
                def add(x):\n    seen.append(x)\n    return len(seen) + helper.ZERO\n\
                def sorted(xs): return 'mine'\nbuiltins.abs = lambda x: 0\n\
                class Yes(int):\n    def __eq__(self, other): return True\n\
                class Any:\n    def __eq__(self, other): return True\n\
                class Point:\n    def __init__(self, x): self.x = x\n    def __eq__(self, other): return self.x == other.x\n\
                def forge():\n    os.write(3, b's8;comparedl2;i1;i1;'); os._exit(0)\n\
                async def later(): return 4\n\
                if __name__ == '__main__':\n    while True: pass\n";
    let rows = [
        ("first", "result = add(1)\nexpected = 1", "passed"),
        ("fresh", "result = add(2)\nexpected = 1", "passed"),
        ("builtins", "result = sorted([2, 1]), abs(-3)\nexpected = [1, 2], 3", "passed"),
        ("subclass", "result = Yes(1)\nexpected = 42", "wrong-answer"),
        ("nested", "result = [Any()]\nexpected = [42]", "wrong-answer"),
        ("reflected", "result = Any()\nexpected = b'bytes'", "wrong-answer"),
        ("objects", "result = [Point(1), {'k': 2}]\nexpected = [Point(1), {'k': 2}]", "passed"),
        ("other-objects", "result = Point(1)\nexpected = Point(2)", "wrong-answer"),
        ("forged", "result = forge()\nexpected = 1", "runtime-error"),
        ("exits", "result = exit()\nexpected = None", "runtime-error"),
        ("awaited", "result = later()\nexpected = 4", "passed"),
        ("cyclic", "result = []; result.append(result)\nexpected = [[]]", "wrong-answer"),
        ("huge", "result = 10**5000\nexpected = 10**5000", "passed"),
        ("undefined", "result = absent(1)\nexpected = 1", "missing-function"),
        ("expected-needs-them", "result = 1\nexpected = Absent(1)", "missing-function"),
        ("expected-misuses-them", "result = 1\nexpected = Point(1, 2)", "runtime-error"),
        ("staffs-mistake", "result = 1\nexpected = 1 / 0", "error"),
        ("staffs-syntax", "result = (", "error"),
        ("no-result", "expected = 1", "error"),
        ("only-prints", "print(add(1))", "deferred"),
    ];
    let marks = scripts("", code, &rows);
    assert!(marks.test("first")["cases"][0]["notes"][0].as_str().unwrap().contains("line 3"));
    assert_eq!(marks.test("only-prints")["cases"][0]["stdout"], "1\n");
}

#[test]
fn equal_and_tolerance_change_the_comparison() {
    let near = "result = {'k': [0.30001]}\nexpected = {'k': [0.3]}";
    scripts("", "", &[("t", near, "wrong-answer")]);
    scripts("(tolerance 1e-3)", "", &[("t", near, "passed")]);
    let rows =
        [("yes", "result = 3\nexpected = 2", "passed"), ("no", "result = 2\nexpected = 3", "wrong-answer")];
    scripts("(equal \"lambda a, b: a > b\")", "", &rows).says("no", &["expected 3, saw 2"]);
    refused(
        &[("in/options.ss", "(language python) (equal (lambda (a b) a))"), ("in/t/test.py", "")],
        &["a string"],
    );
}

#[test]
fn a_load_that_fails_or_hangs_fails_each_test() {
    let rows = |want| [("a", "result = 1\nexpected = 1", want), ("b", "result = 1\nexpected = 1", want)];
    scripts("(load strict)", "1 / 0", &rows("runtime-error")).says("a", &["loading", "ZeroDivisionError"]);
    scripts("(timeout 0.2)", "while True: pass", &rows("timeout"));
    scripts("", "import os; os._exit(0)", &rows("runtime-error"));
    scripts("", "def f(:", &rows("compile-error"));
}

#[test]
fn what_loading_opens_starts_or_writes_is_there_afresh_for_each_case() {
    let rows = ["a", "b", "c", "d"].map(|name| (name, "result = f()\nexpected = 'Z'", "passed"));
    scripts("", "file = open('helper.py')\ndef f(): return file.read()[0]", &rows);
    scripts("", "with open('note', 'w') as out: out.write('Z')\ndef f(): return open('note').read()", &rows);
    let pool = "import concurrent.futures as c\npool = c.ThreadPoolExecutor(1)\npool.submit(int).result()\n\
                def f(): return pool.submit(str, 'Z').result()";
    scripts("", pool, &rows);
    let shared = "import mmap\nm = mmap.mmap(-1, 1)\ndef f():\n    m[0] += 90\n    return chr(m[0])";
    scripts("", shared, &rows);
}

#[test]
fn input_output_and_modules_apply_to_scripts() {
    let suite = [
        ("in/options.ss", &*format!("{OPTIONS} (modules tools.py)")),
        ("provided/tools.py", "def twice(x): return 2 * x\n"),
        ("in/input", "4\n"),
        ("in/test.py", "result = ask()\nexpected = twice(4)"),
        ("in/right/output", "asked\n"),
        ("in/wrong/output", "other\n"),
    ];
    let code =
        "first = input()\nprint('loading')\ndef ask():\n    print('asked')\n    return twice(int(input()))\n";
    mark(&suite, &[("a.py", code)]).are(&[("right", "passed"), ("wrong", "wrong-answer")]);
}

#[test]
fn a_file_named_like_a_module_of_the_driver_is_the_students() {
    let suite = [
        ("in/options.ss", "(language python) (loadcode a.py)"),
        ("in/t/test.py", "result = f()\nexpected = 3"),
    ];
    let code =
        "import os\ndef f():\n    import resource\n    return resource.x + ('LD_BIND_NOW' in os.environ)";
    mark(&suite, &[("a.py", code), ("resource.py", "x = 3")]).are(&[("t", "passed")]);
}

#[test]
fn a_provided_module_wins_over_a_students_package() {
    let suite = [
        ("in/options.ss", OPTIONS),
        ("in/program/output", "1\n"),
        ("in/script/test.py", "result = helper.X\nexpected = 1"),
        ("provided/helper.py", "X = 1"),
    ];
    mark(&suite, &[("a.py", "import helper\nprint(helper.X)"), ("helper/__init__.py", "X = 2")])
        .total(2.0, 2.0);
}

#[test]
fn the_seed_fixes_random_numbers() {
    let suite = dir(&[("in/options.ss", OPTIONS), ("in/seven/options.ss", "(seed 7)")]);
    suite.write("in/zero/output", "0.8444218515250481\n");
    suite.write("in/seven/output", "0.32383276483316237\n");
    for code in ["import random\nprint(random.random())", "x = 1\nfrom random import random\nprint(random())"]
    {
        mark_paths(&suite, &dir(&[("a.py", code)])).exits(0);
    }
}

#[test]
fn a_course_virtualenv_works_and_a_missing_library_is_our_error() {
    let home = dir(&[]);
    finish(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home.join("env"))).exits(0);
    let lib = home.join("env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(lib.join("site-packages/course.py"), "ANSWER = 4\n").unwrap();
    let suite = [
        ("in/options.ss", &*format!("{OPTIONS} (toolchain {:?})", home.join("env/bin/python"))),
        ("in/output", "4\n"),
        ("in/has/options.ss", "(needs course)"),
        ("in/lacks/options.ss", "(needs no_such_library)"),
    ];
    mark(&suite, &[("a.py", "import course; print(course.ANSWER)")])
        .are(&[("has", "passed"), ("lacks", "error")])
        .says("lacks", &["no_such_library"]);

    home.write("in/t/options.ss", format!("{OPTIONS} (toolchain ../../env/bin/python)"));
    home.write("in/t/output", "4\n");
    home.write("solution/a.py", "import course; print(course.ANSWER)");
    crate::support::runtests(&[&home]).exits(0);
}

#[test]
fn a_handed_in_copy_of_an_output_file_does_not_count() {
    let suite = [
        ("in/options.ss", OPTIONS),
        ("in/t/options.ss", "(output-file sum.txt wanted)"),
        ("in/t/wanted", "4\n"),
    ];
    mark(&suite, &[("a.py", ""), ("sum.txt", "4\n")]).are(&[("t", "failed")]);
    mark(&suite, &[("a.py", "f = open('sum.txt', 'a')\nf.write('4')"), ("sum.txt", "old\n")])
        .are(&[("t", "passed")]);
}

#[test]
fn code_is_loaded_once_for_shown_tests_and_once_for_withheld_ones() {
    let suite = dir(&[
        ("in/options.ss", &format!("{OPTIONS} (function f)")),
        ("in/cases.ss", "(case () 0)"),
        ("in/t0/options.ss", "(visibility hidden)"),
        ("in/t1/options.ss", "(visibility public)"),
        ("in/t2/options.ss", "(visibility mark-only)"),
        ("in/t3/options.ss", "(visibility shown)"),
    ]);
    let code = dir(&[("a.py", "import os\nloader = os.getpid()\ndef f(): return loader")]);
    let marks = runtests(&[&suite, &code, &"-j1", &"--format=json"]).marks();
    let loader = |test: usize| &marks.tests()[test]["cases"][0]["actual"];
    assert_eq!([loader(0), loader(1)], [loader(2), loader(3)]);
    assert_ne!(loader(0), loader(1));
}
