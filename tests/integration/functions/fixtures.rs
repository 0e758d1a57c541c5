//! The same right and wrong submissions in every language, which must get the same verdicts.

use super::file_for;
use crate::support::mark;

/// What `f(n)` does for each `n`, and the verdict when `n + 100` is expected.
const BEHAVIOURS: [(&str, &str); 7] = [
    ("correct", "passed"),
    ("wrong", "wrong-answer"),
    ("crash", "runtime-error"),
    ("endless-loop", "timeout"),
    ("flood", "output-limit"),
    ("early-exit", "runtime-error"),
    ("correct-after-all-that", "passed"),
];

/// Each adds a counter to its result, which is right only from fresh state.
const SOURCES: [(&str, &str); 9] = [
    (
        "python",
        "import sys\ncalls = []\ndef f(n):\n    if n == 1: return 0\n    if n == 2: return 1 // 0\n    \
         while n == 3: pass\n    while n == 4: print('x' * 999)\n    if n == 5: print(105); sys.exit(0)\n    \
         calls.append(n)\n    return n + 99 + len(calls)\n",
    ),
    (
        "racket",
        "#lang racket\n(define calls 0)\n(define (f n)\n  (case n [(1) 0] [(2) (car n)] [(3) (let loop () (loop))]\n\
         [(4) (let loop () (displayln (make-string 999 #\\x)) (loop))] [(5) (display 105) (exit 0)]\n\
         [else (set! calls (add1 calls)) (+ n 99 calls)]))\n",
    ),
    (
        "javascript",
        "let calls = 0\nfunction f(n) {\n if (n == 1) return 0\n if (n == 2) return null.x\n while (n == 3) {}\n\
         while (n == 4) console.log('x'.repeat(999))\n if (n == 5) { console.log(105); process.exit(0) }\n\
         return n + 100 + calls++\n}\n",
    ),
    ("c", C),
    ("cpp", C),
    (
        "java",
        "class Work { static int calls;\n static int f(int n) {\n if (n == 1) return 0;\n\
         if (n == 2) return (new int[0])[n];\n while (n == 3) {}\n while (n == 4) System.out.println(\"x\".repeat(999));\n\
         if (n == 5) { System.out.println(105); System.exit(0); }\n return n + 100 + calls++; } }\n",
    ),
    (
        "go",
        "package main\nimport (\"fmt\"; \"os\")\nvar calls int\nfunc f(n int) int {\n if n == 1 { return 0 }\n\
         if n == 2 { return []int{}[n] }\n for n == 3 {}\n for n == 4 { fmt.Printf(\"%999d\", n) }\n\
         if n == 5 { fmt.Println(105); os.Exit(0) }\n calls++\n return n + 99 + calls\n}\n",
    ),
    (
        "haskell",
        "import Data.IORef\nimport System.Exit\nimport System.IO.Unsafe\n{-# NOINLINE calls #-}\ncalls :: IORef Int\n\
         calls = unsafePerformIO (newIORef 0)\nf :: Int -> Int\nf 1 = 0\nf 2 = head []\n\
         f 3 = let spin k = if k < (0 :: Integer) then 0 else spin (k + 1) in spin 0\n\
         f 4 = unsafePerformIO (putStr (repeat 'x') >> return 0)\nf 5 = unsafePerformIO (print 105 >> exitSuccess)\n\
         f n = unsafePerformIO (modifyIORef calls (+ 1) >> fmap (+ (n + 99)) (readIORef calls))\n",
    ),
    (
        "rust",
        "use std::sync::atomic::{AtomicI32, Ordering};\nstatic CALLS: AtomicI32 = AtomicI32::new(0);\n\
         fn f(n: i32) -> i32 { match n { 1 => 0, 2 => Vec::new()[n as usize], 3 => loop {},\n\
         4 => loop { println!(\"{n:999}\") }, 5 => { println!(\"105\"); std::process::exit(0) }\n\
         _ => n + 100 + CALLS.fetch_add(1, Ordering::Relaxed) } }\n",
    ),
];

const C: &str = "#include <stdio.h>\n#include <stdlib.h>\nstatic int calls;\nint f(int n) {\n if (n == 1) return 0;\n\
                 if (n == 2) return *(volatile int *)0;\n for (volatile int spin = n; spin == 3;) {}\n\
                 while (n == 4) printf(\"%999d\", n);\n if (n == 5) { puts(\"105\"); exit(0); }\n\
                 return n + 100 + calls++;\n}\n";

fn check(language: &str) {
    let source = SOURCES.iter().find(|(name, _)| *name == language).unwrap().1;
    let [work, broken, absent] = ["Work", "Broken", "Absent"].map(|stem| file_for(language, stem));
    let top = format!(
        "(language {language}) (loadcode {work:?}) (function f) (signature (int) int) (output-limit 0.1)"
    );
    let mut suite = vec![("in/options.ss".to_owned(), top)];
    for (n, (id, _)) in BEHAVIOURS.iter().enumerate() {
        let case =
            format!("(case ({n}) {} (timeout {}))", n + 100, if *id == "endless-loop" { 0.3 } else { 20.0 });
        suite.push((format!("in/{id}/cases.ss"), case.repeat(if id.starts_with("correct") { 3 } else { 1 })));
    }
    let others = [
        ("compile-error", format!("(loadcode {broken:?})")),
        ("missing-file", format!("(loadcode {absent:?})")),
        ("missing-function", "(function g)".into()),
    ];
    for (id, options) in &others {
        suite.extend([
            (format!("in/{id}/options.ss"), options.clone()),
            (format!("in/{id}/cases.ss"), "(case (0) 100)".into()),
        ]);
    }
    let suite: Vec<_> = suite.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let verdicts: Vec<_> = BEHAVIOURS.into_iter().chain(others.iter().map(|(id, _)| (*id, *id))).collect();
    let unbalanced = source.replacen(['('], "((", 1).replace("Work", "Broken");
    mark(&suite, &[(&work, source), (&broken, &unbalanced)])
        .are(&verdicts)
        .says("wrong", &["expected 101, saw 0"])
        .says("early-exit", &["exit"])
        .exits(1);
}

super::in_every_language!(check);
