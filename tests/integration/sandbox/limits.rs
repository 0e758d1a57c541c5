//! Each limit stops a case for its own reason, and the next case is none the worse.

use super::{Kernel, on, on_each_machine};
use crate::support::dir;

#[test]
fn each_limit_has_its_reason() {
    let spin = "import time\nwhile time.process_time() < 20: pass\n";
    let spinning_child = format!("if os.fork(): os.wait()\n{spin}");
    let rows = [
        ("cpu", spin, "timeout"),
        ("cpu", &spinning_child, "timeout"),
        ("elapsed", "import time; time.sleep(20)", "timeout"),
        ("output", "for _ in range(10**5): print('x' * 99)", "output-limit"),
        ("output", "for _ in range(10**5): print('x' * 99, file=sys.stderr)", "output-limit"),
        ("none", "", "passed"),
    ];
    on_each_machine(|machine| {
        let marks = machine.check(&dir(&[]), "(timeout 0.2) (output-limit 1)", &rows);
        for (test, row) in marks.tests().iter().zip(&rows[..5]) {
            assert_eq!(test["cases"][0]["limit"], row.0);
        }
    });
}

#[test]
fn memory_scratch_and_processes_are_bounded() {
    let rows = [
        ("memory", "held = b'x' * (150 << 20)", "memory"),
        ("memory", "import time\nos.fork(); os.fork()\nheld = b'x' * (50 << 20)\ntime.sleep(20)", "memory"),
        (
            "scratch",
            "with open('big', 'wb') as f:\n  for _ in range(300): f.write(b'x' * 2**20)",
            "output-limit",
        ),
        ("scratch", "for n in range(300): open(f'f{n}', 'wb').write(b'x' * 2**20)", "output-limit"),
        (
            "processes",
            "import time\nfor _ in range(400):\n  os.posix_spawn('/bin/sleep', ['sleep', '20'], {})\ntime.sleep(20)",
            "runtime-error",
        ),
        ("address-space", "import mmap; mmap.mmap(-1, 1 << 30)", "passed"),
        (
            "shared-pages",
            "import time\nheld = b'x' * (50 << 20)\nfor _ in range(3):\n  if not os.fork(): time.sleep(9)\ntime.sleep(0.1)",
            "passed",
        ),
    ];
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        let marks = machine.check(&dir(&[]), "(timeout 20) (memory 100)", &rows);
        for (test, row) in marks.tests().iter().zip(&rows[..5]) {
            assert_eq!(test["cases"][0]["limit"], row.0, "{test:#}");
        }
    });
}

#[test]
fn waiting_for_a_cpu_is_not_the_students_time() {
    // Eight cases on one CPU each take eight times their own CPU time, which is past the elapsed limit.
    let suite = dir(&[("in/options.ss", "(language python) (loadcode a.py) (timeout 0.3)")]);
    (0..8).for_each(|test| suite.write(&format!("in/{test}/output"), ""));
    let code = "import os, time\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\nwhile time.process_time() < 0.2: pass\n";
    crate::support::runtests(&[&suite, &dir(&[("a.py", code)]), &"-j8"]).exits(0);
}
