"""The rows of the comparison. Each function under test doubles its argument and adds a constant."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from work import JOBS, Tool, Work, count, count_lines, fresh_constant, ours_alone, ours_for_class, split, wanted

HERE = Path(__file__).resolve().parent
STUDENTS = 100

C_PROGRAM = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", 2 * n + @); }\n'
CPP_PROGRAM = (
    "#include <iostream>\n#include <vector>\nint main() { int n; std::cin >> n; std::cout << 2 * n + @ << '\\n'; }\n"
)
JAVA_PROGRAM = """public class A {
    public static void main(String[] args) { System.out.println(2 * new java.util.Scanner(System.in).nextInt() + @); }
}
"""
PYTHON = "def f(n):\n    return 2 * n + @\n"
RACKET = '#reader(lib "htdp-beginner-reader.ss" "lang")((modname a) (read-case-sensitive #t) (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #t)))\n(define (f n) (+ (* 2 n) @))\n'

NAMES = {name.lower().replace("+", "p"): name for name in "C C++ Go Haskell Java JavaScript Python Racket".split()}

# For each language: its file, the function, and how it spells the integer type.
FUNCTIONS = {
    "c": ("a.c", "int f(int n) { return 2 * n + @; }\n", "int"),
    "cpp": ("a.cpp", "int f(int n) { return 2 * n + @; }\n", "int"),
    "go": ("a.go", "func f(n int) int { return 2*n + @ }\n", "int"),
    "java": ("Solution.java", "public class Solution { public static int f(int n) { return 2 * n + @; } }\n", "int"),
    "haskell": ("a.hs", "f :: Int -> Int\nf n = 2 * n + @\n", "Int"),
    "javascript": ("a.js", "function f(n) { return 2 * n + @; }\n", "int"),
}


def number(pattern: str, printed: str) -> int:
    return sum(map(int, re.findall(pattern, printed)))


def pytest_verdicts(printed: str) -> tuple[int, int]:
    return number(r"(\d+) passed", printed), number(r"(\d+) failed", printed)


def program_tests(cases: int, constant: int) -> dict[str, str]:
    inputs = {f"suite/in/t{case}/input": f"{case}\n" for case in range(cases)}
    return inputs | {f"suite/in/t{case}/output": f"{wanted(case, constant)}\n" for case in range(cases)}


def c_programs(cases: int, _root: Path) -> Work:
    constant = fresh_constant()
    files = program_tests(cases, constant) | {
        "suite/in/options.ss": "(language c) (loadcode a.c)",
        "student/a.c": C_PROGRAM.replace("@", str(constant)),
        "lit/lit.cfg": "import lit.formats\nconfig.name = 'a'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n",
        "checks/.cs50.yaml": "check50: true\n",
        "checks/__init__.py": "import check50\n@check50.check()\ndef compiles():\n    '''compiles'''\n    check50.run('gcc -o a a.c').exit(0)\n",
    }
    for case in range(cases):
        test = f"%S/../suite/in/t{case}"
        files[f"lit/t{case}.test"] = f"RUN: %S/../a < {test}/input | cmp - {test}/output\n"
        files["checks/__init__.py"] += (
            f"@check50.check(compiles)\ndef t{case}():\n    '''t{case}'''\n"
            f"    check50.run('./a').stdin('{case}', prompt=False).stdout('{wanted(case, constant)}').exit(0)\n"
        )

    def lit_verdicts(printed: str) -> tuple[int, int]:
        return len(re.findall("^PASS: ", printed, re.MULTILINE)), len(re.findall("^FAIL: ", printed, re.MULTILINE))

    def check50_verdicts(printed: str) -> tuple[int, int]:
        return count([result["passed"] for result in json.loads(printed)["results"] if result["name"] != "compiles"])

    peers = [Tool("gcc and lit", ["sh", "-c", f"gcc -o a student/a.c && lit -j{JOBS} lit"], lit_verdicts)]
    if cases <= 100:
        peers.append(
            Tool("check50", ["sh", "-c", "cd student && check50 --dev -o json -- ../checks"], check50_verdicts)
        )
    spawns = f"gcc -o a student/a.c && seq {cases} | xargs -P{JOBS} -n1 ./a"
    return Work(files, *split(cases), ours_alone(), peers, ["sh", "-c", spawns])


def python_tests(cases: int, constant: int) -> dict[str, str]:
    pairs = [(case, wanted(case, constant)) for case in range(cases)]
    return {
        "suite/in/options.ss": "(language python) (loadcode a.py) (function f)",
        "suite/in/t/cases.ss": "".join(f"(case ({case}) {result})\n" for case, result in pairs),
        "test_a.py": f"import pytest\nfrom a import f\n@pytest.mark.parametrize('n, result', {pairs})\n"
        "def test_f(n, result):\n    assert f(n) == result\n",
    }


PYTEST = "python -m pytest -q --tb=line -p no:cacheprovider"
PLAIN_PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTEST}"


def python_forks(cases: int) -> list[str]:
    forks = f"import os\nfor _ in range({cases // JOBS}):\n    os.waitpid(os.fork() or os._exit(0), 0)"
    return ["sh", "-c", f'for job in $(seq {JOBS}); do python -c "$0" & done; wait', forks]


def python_cases(cases: int, _root: Path) -> Work:
    constant = fresh_constant()
    files = python_tests(cases, constant) | {"student/a.py": PYTHON.replace("@", str(constant))}
    name, pytest = ("pytest", PLAIN_PYTEST) if cases <= 100 else ("pytest --forked -n2", f"{PYTEST} --forked -n{JOBS}")
    peer = Tool(name, ["sh", "-c", f"PYTHONPATH=student {pytest} test_a.py"], pytest_verdicts)
    return Work(files, *split(cases), ours_alone(), [peer], python_forks(cases))


def function_cases(language: str, _root: Path) -> Work:
    constant, (file, source, integer) = fresh_constant(), FUNCTIONS[language]
    types = {"parameter_types": {"n": integer}, "expected_type": integer}
    cases = [{"parameters": {"n": case}, "expected": wanted(case, constant), **types} for case in range(20)]
    source = source.replace("@", str(constant))
    files = {
        "suite/in/options.ss": f"(language {language}) (loadcode {file}) (function f)",
        "suite/in/t/cases.json": json.dumps(cases),
        f"student/{file}": source,
        f"floor/{file}": {"go": "package main\nfunc main() {}\n", "c": "int main() {}\n", "cpp": "int main() {}\n"}.get(
            language, ""
        )
        + source,
    }
    if language == "haskell":
        files["floor/a.hs"] += "main = return ()\n"
    build = {
        "c": "gcc -o a a.c",
        "cpp": "g++ -o a a.cpp",
        "go": "go build -o a a.go",
        "haskell": "ghc -v0 -dynamic -o a a.hs",
    }.get(language)
    floor = (
        f"{build} && seq 20 | xargs -P{JOBS} -n1 ./a"
        if build
        else {"java": "javac Solution.java", "javascript": "node a.js"}[language]
    )
    peer = Tool(
        "eiplgrader",
        ["python", str(HERE / "peers/eipl.py"), language, f"student/{file}", "suite/in/t/cases.json"],
        count_lines,
    )
    return Work(files, *split(len(cases)), ours_alone(), [peer], ["sh", "-c", f"cd floor && {floor}"])


def racket_tests(cases: int, constant: int) -> dict[str, str]:
    tests = {
        f"suite/in/t{case}/test.ss": f"(result (f {case})) (expected {wanted(case, constant)})" for case in range(cases)
    }
    return tests | {"suite/in/options.ss": "(language scheme/beginner) (loadcode a.rkt)"}


def beginning_student(_root: Path) -> Work:
    constant = fresh_constant()
    files = racket_tests(50, constant) | {"student/a.rkt": RACKET.replace("@", str(constant))}
    command = f'ls suite/in/*/test.ss | xargs -P{JOBS} -n{50 // JOBS} racket "$0" each student/a.rkt'
    peer = Tool("racket/sandbox", ["sh", "-c", command, str(HERE / "peers/evaluators.rkt")], count_lines)
    return Work(files, *split(50), ours_alone(), [peer], ["racket", "student/a.rkt"])


def class_of(language: str, root: Path) -> Work:
    """Every student's source differs, and each peer marks two students at a time."""
    constant = fresh_constant()
    compare = "for t in ../../suite/in/t*; do if RUN < $t/input | cmp -s - $t/output; then echo PASS; else echo FAIL; fi; done"
    verdicts: Callable[[str], tuple[int, int]] = count_lines
    if language in ("python", "pytest"):
        cases = 50 if language == "python" else 20
        file, source, files = "a.py", PYTHON, python_tests(cases, constant)
        if language == "pytest":
            files["suite/in/options.ss"] = "(language python) (loadcode a.py) (unit test_a.py)"
            files["suite/in/test_a.py"] = files["test_a.py"]
            del files["suite/in/t/cases.ss"]
        name, loop, verdicts = "pytest per student", f"{PLAIN_PYTEST} ../../test_a.py | tail -n1", pytest_verdicts
    elif language == "racket":
        cases, file, source, files = 10, "a.rkt", RACKET, racket_tests(10, constant)
        name, loop = "a shell loop", f"racket '{HERE}/peers/evaluators.rkt' once a.rkt ../../suite/in/*/test.ss"
    else:
        file, source, build, run = {
            "java": ("A.java", JAVA_PROGRAM, "javac A.java", "java -cp . A"),
            "cpp": ("a.cpp", CPP_PROGRAM, "g++ -o a a.cpp", "./a"),
        }[language]
        cases, name, loop = 10, "a shell loop", f"{build} && {compare.replace('RUN', run)}"
        files = program_tests(cases, constant) | {"suite/in/options.ss": f"(language {language}) (loadcode {file})"}
    for student in range(STUDENTS):
        own = fresh_constant()
        total = f"(- {constant + own} {own})" if language == "racket" else f"({constant + own} - {own})"
        files[f"students/s{student}/{file}"] = source.replace("@", total)
    files["mark.sh"] = f'cd "$1" && {loop}\n'
    peer = Tool(name, ["sh", "-c", f"ls -d students/* | xargs -P{JOBS} -n1 sh mark.sh"], verdicts)
    passing, failing = split(cases)
    floor = python_forks(STUDENTS * cases) if language == "python" else None
    return Work(files, STUDENTS * passing, STUDENTS * failing, ours_for_class(root), [peer], floor)


# Each row's name, how to make its work, and the least ratio that is acceptable.
ROWS: list[tuple[str, Callable[[Path], Work], int]] = [
    ("100 C program tests", partial(c_programs, 100), 2),
    ("2,000 C program tests", partial(c_programs, 2000), 2),
    ("100 Python cases", partial(python_cases, 100), 2),
    ("2,000 Python cases", partial(python_cases, 2000), 5),
    *(
        (f"20 cases in {NAMES[language]}", partial(function_cases, language), 4 if language == "javascript" else 10)
        for language in FUNCTIONS
    ),
    ("50 Beginning Student tests", beginning_student, 6),
    ("100 students in Python, 50 tests each", partial(class_of, "python"), 3),
    ("100 students in pytest, 20 tests each", partial(class_of, "pytest"), 2),
    *(
        (f"100 students in {NAMES[language]}, 10 tests each", partial(class_of, language), 2)
        for language in ("racket", "java", "cpp")
    ),
]
