"""The rows of the table of sizes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rows import FUNCTIONS, NAMES, PYTHON, c_programs, python_cases

MARK = "runtests -q JOBS suite student"
CLASS = "runtests class JOBS suite students --out results"
OPTIONS = "suite/in/options.ss"
IN_PYTHON = "(language python) (loadcode a.py)"
IN_SHELL = "(language command) (output-limit 200)"


@dataclass
class Sized:
    """Files, a shell command, and something that it prints only if it did the work."""

    files: dict[str, str]
    says: str
    command: str = MARK
    before: str = ":"


def leaves(count: int, files: dict[str, str]) -> dict[str, str]:
    return {f"suite/in/q{leaf // 100}/t{leaf}/{name}": text for leaf in range(count) for name, text in files.items()}


def external(count: int) -> Sized:
    files = leaves(count, {"test.exe": "#!/bin/sh\necho 100 >&3\n"}) | {OPTIONS: "(language external)", "student/a": ""}
    return Sized(files, f"{count}/{count}")


def scripts(count: int) -> Sized:
    files = leaves(count, {"test.py": "result = f(2)\nexpected = 4\n"})
    return Sized(files | {OPTIONS: IN_PYTHON, "student/a.py": PYTHON.replace("@", "0")}, f"{count}/{count}")


def planning(count: int) -> Sized:
    return replace(scripts(count), says=f"t{count - 1}", command="runtests explain suite")


def verifying(count: int) -> Sized:
    files = scripts(count).files | {"suite/solution/a.py": PYTHON.replace("@", "0")}
    return Sized(files, "verified", "runtests verify JOBS suite && echo verified")


def copying(megabytes: int) -> Sized:
    text = ("x" * 63 + "\n") * (megabytes << 14)
    files = {OPTIONS: f"{IN_SHELL} (run cat)", "suite/in/t/input": text, "suite/in/t/output": text, "student/a": ""}
    return Sized(files, "1/1")


def wrong_answer(options: str, count: int) -> Sized:
    """Only the last line is wrong, so that all must be compared. For any-order it is shuffled too."""
    lines = [f"row {line} {line / 7:.3f}\n" for line in range(count)]
    printed = [*lines[:-1], "row 0 1.5\n"]
    if "any-order" in options:
        printed = [printed[line * 7919 % count] for line in range(count)]
    files = {"suite/in/t/input": "".join(printed), "suite/in/t/output": "".join(lines), "student/a": ""}
    return Sized(files | {OPTIONS: f"{IN_SHELL} (run cat) {options}"}, "0/1", MARK.replace("-q", ""))


def long_list(language: str, length: int) -> Sized:
    file, source = {
        "python": ("a.py", "def f(xs): return xs"),
        "cpp": ("a.cpp", "std::vector<int> f(std::vector<int> xs) { return xs; }"),
        "java": (FUNCTIONS["java"][0], "int[] f(int[] xs) { return xs; }"),
        "javascript": ("a.js", "const f = xs => xs;"),
        "racket": ("a.rkt", "#lang racket\n(define (f xs) xs)"),
    }[language]
    numbers = " ".join(map(str, range(length)))
    options = f"(language {language}) (loadcode {file}) (function f) (signature ((list int)) (list int))"
    cases = f"(case (({numbers})) ({numbers}))"
    return Sized({OPTIONS: options, "suite/in/t/cases.ss": cases, f"student/{file}": source}, "1/1")


def many_files(count: int) -> Sized:
    others = {f"student/d{file // 100}/f{file}.txt": "x" * 1000 for file in range(count)}
    return Sized(scripts(100).files | others, "100/100")


def custom(count: int) -> Sized:
    definitions = """#lang racket/base
        (require hierarchy-runner/common)
        (provide initialize parse-option interpret-file run-test)
        (define (initialize table) (void))
        (define (parse-option table name . values) 'not-handled)
        (define (interpret-file table file) 'handled)
        (define (run-test table) (values 100 "ok"))"""
    files = leaves(count, {"data": ""}) | {OPTIONS: "(language own)", "student/a": ""}
    return Sized(files | {"suite/languages/own/definitions.ss": definitions}, f"{count}/{count}")


def checkers(count: int) -> Sized:
    files = leaves(count, {"input": "1\n", "output": "1\n"}) | {"student/a": ""}
    return Sized(files | {OPTIONS: f"{IN_SHELL} (run cat) (diff cmp)"}, f"{count}/{count}")


def pytest_tests(count: int) -> Sized:
    tests = "from a import f\n" + "".join(f"def test_{n}(): assert f({n}) == {2 * n}\n" for n in range(count))
    files = {OPTIONS: f"{IN_PYTHON} (unit test_a.py)", "suite/in/test_a.py": tests}
    return Sized(files | {"student/a.py": PYTHON.replace("@", "0")}, "1/1")


def forbid(functions: int) -> Sized:
    source = "".join(f"def g{n}(x):\n    return g{n + 1}(x) + 1\n" for n in range(functions))
    source += "def f(n):\n    return 2 * n if n else g0(n)\n"
    return Sized(
        scripts(100).files | {OPTIONS: f"{IN_PYTHON} (forbid sorted loops recursion)", "student/a.py": source},
        "100/100",
    )


def marking_class(students: int) -> Sized:
    files = {f"students/s{n}/a.py": PYTHON.replace("@", str(n % 3)) for n in range(students)}
    return Sized(scripts(5).files | files, f"s{students - 1},", f"{CLASS} && cat results/marks.csv", "rm -rf results")


def after_marking(command: str, students: int) -> Sized:
    return replace(marking_class(students), says="done", command=f"{command} && echo done", before=CLASS)


def under_landlock(sized: Sized) -> Sized:
    """In a user namespace that may make no others, as in a container."""
    refuse = "echo 0 > /proc/sys/user/max_user_namespaces"
    return replace(sized, command=f'unshare -Ur sh -c \'{refuse} && "$0" -q JOBS suite student\' "$0"')


def programs(count: int) -> Sized:
    return Sized(c_programs(count, Path()).files, f"{count * 9 // 10}/{count}")


def cases(count: int) -> Sized:
    return Sized(python_cases(count, Path()).files, "0.9/1")


# Each row's name, how to make its work, and the smaller of its two sizes.
ROWS: list[tuple[str, Callable[[int], Sized], int]] = [
    ("N `external` tests", external, 1),
    ("N Python scripts", scripts, 100),
    ("N C program tests", programs, 200),
    ("N C program tests, under Landlock", lambda count: under_landlock(programs(count)), 200),
    ("N Python cases", cases, 200),
    ("N Python cases, under Landlock", lambda count: under_landlock(cases(count)), 200),
    ("N pytest tests", pytest_tests, 100),
    ("N tests in a custom language", custom, 20),
    ("N tests with a checker", checkers, 100),
    ("`forbid` over N functions", forbid, 1000),
    ("`explain`, N leaves", planning, 1000),
    ("`verify`, N leaves", verifying, 100),
    ("N MB of input and of output", copying, 10),
    *(
        (f"A wrong answer of N lines, `{options}`", partial(wrong_answer, options), 40_000)
        for options in ("(compare lines)", "(compare lines any-order)", "(compare tokens any-order) (tolerance 1e-6)")
    ),
    *(
        (f"N integers to and from {NAMES[language]}", partial(long_list, language), 100_000)
        for language in ("python", "cpp", "java", "javascript", "racket")
    ),
    ("A submission of N files, 100 tests", many_files, 500),
    ("`class`, N students, 5 tests", marking_class, 500),
    ("`class` again, with nothing changed", partial(after_marking, CLASS), 500),
    ("`report --format html`, N students", partial(after_marking, "runtests report results --format html"), 500),
]
