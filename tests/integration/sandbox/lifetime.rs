//! Nothing is left behind, however a run ends.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::on_each_machine;
use crate::support::{dir, finish};

/// A number of seconds to sleep that no other process has in its command line.
fn tag() -> String {
    format!("60.{:010}", getrandom::u32().unwrap())
}

fn is_running(tag: &str) -> bool {
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| std::fs::read(entry.ok()?.path().join("cmdline")).ok());
    commands.into_iter().any(|command| String::from_utf8_lossy(&command).contains(tag))
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

const SUITE: &[(&str, &str)] = &[("in/options.ss", "(language python) (loadcode a.py)"), ("in/t/output", "")];

#[test]
fn a_grandchild_ends_with_its_case() {
    on_each_machine(|machine| {
        let (tag, temp) = (tag(), machine.dir(&[]));
        let code =
            format!("import subprocess\nsubprocess.Popen(['sleep', '{tag}'], start_new_session=True)\n");
        finish(machine.runtests(&[&dir(SUITE), &dir(&[("a.py", &code)])]).env("TMPDIR", &temp)).exits(0);
        assert!(!is_running(&tag));
        assert_eq!(temp.path().read_dir().unwrap().count(), 0);
    });
}

#[test]
fn an_interrupt_or_a_kill_leaves_no_process_and_no_file() {
    on_each_machine(|machine| {
        for signal in [Signal::INT, Signal::KILL] {
            let (tag, temp) = (tag(), machine.dir(&[]));
            let code = format!(
                "import subprocess\nopen('made', 'w')\nsubprocess.run(['sleep', '{tag}'], start_new_session=True)\n"
            );
            let (suite, submission) = (dir(SUITE), dir(&[("a.py", &code)]));
            // A test runner in the background passes down an ignored SIGINT.
            let mut command = machine.program("env");
            command
                .arg("--default-signal")
                .arg(machine.runtests(&[]).get_program())
                .arg(&suite)
                .arg(&submission);
            let mut running = command.env("TMPDIR", &temp).spawn().unwrap();
            eventually("the case never started", || is_running(&tag));
            kill_process(Pid::from_child(&running), signal).unwrap();
            running.wait().unwrap();
            eventually("a process is left", || !is_running(&tag));
            eventually("a file is left", || temp.path().read_dir().unwrap().count() == 0);
        }
    });
}
