//! Confinement and limits, by each method, as this user and (under root) as an ordinary one.
//! Every target is a canary that the test made, and every appetite is bounded.

mod lifetime;
mod limits;
mod reach;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition};
use seccompiler::{SeccompFilter, SeccompRule};

use crate::support::{Dir, Marks, dir, finish, have};

const ORDINARY_USER: u32 = 65_533;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Namespaces,
    Landlock,
    FirstLandlock,
    Neither,
}

#[derive(Debug)]
pub struct Machine {
    pub kernel: Kernel,
    /// For an ordinary user, a copy of the binary where that user can reach it.
    copy: Option<std::path::PathBuf>,
}

/// Runs `test` once for each way of confining code.
pub fn on_each_machine(test: impl Fn(&Machine) + Sync) {
    on(&[Kernel::Namespaces, Kernel::Landlock, Kernel::FirstLandlock], test);
}

pub fn on(kernels: &[Kernel], test: impl Fn(&Machine) + Sync) {
    let home = dir(&[]);
    let mut copies = vec![None];
    if rustix::process::geteuid().is_root() && have("/usr/bin/python3") {
        assert!(
            Command::new("cp").arg(env!("CARGO_BIN_EXE_runtests")).arg(&home).status().unwrap().success()
        );
        copies.push(Some(home.join("runtests")));
    }
    for (copy, kernel) in copies.iter().flat_map(|copy| kernels.iter().map(move |kernel| (copy, *kernel))) {
        let machine = Machine { kernel, copy: copy.clone() };
        // A filter binds one thread and what it starts, so each machine is a thread.
        let thread = std::thread::Builder::new().name(format!("{machine:?}"));
        let run = || {
            refuse_what_it_lacks(kernel);
            test(&machine);
        };
        std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap());
    }
}

/// Refuses user namespaces as Docker's default profile does, and for `Neither` Landlock too.
fn refuse_what_it_lacks(kernel: Kernel) {
    if kernel == Kernel::Namespaces {
        return;
    }
    let flag = libc::CLONE_NEWUSER as u64;
    let new_user =
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flag), flag).unwrap();
    let rule = vec![SeccompRule::new(vec![new_user]).unwrap()];
    let mut calls = BTreeMap::from([(libc::SYS_clone, rule.clone()), (libc::SYS_unshare, rule)]);
    calls.extend((kernel == Kernel::Neither).then_some((libc::SYS_landlock_create_ruleset, Vec::new())));
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EPERM as u32),
        architecture,
    );
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

impl Machine {
    /// A command run by this machine's user.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.stdin(Stdio::null()).env("CANARY", "secret");
        if self.kernel == Kernel::FirstLandlock {
            command.env("RUNTESTS_LANDLOCK", "1");
        }
        if self.copy.is_some() {
            command
                .uid(ORDINARY_USER)
                .gid(ORDINARY_USER)
                .current_dir("/")
                .env("PATH", "/usr/bin:/bin")
                .env_remove("HOME");
        }
        command
    }

    pub fn runtests(&self, args: &[&dyn AsRef<OsStr>]) -> Command {
        let mut command =
            self.program(self.copy.as_deref().unwrap_or(env!("CARGO_BIN_EXE_runtests").as_ref()));
        command.args(args);
        command
    }

    /// Files that this machine's user owns, so that only the sandbox protects them.
    pub fn dir(&self, files: &[(&str, &str)]) -> Dir {
        let made = dir(files);
        for entry in walkdir::WalkDir::new(made.path()).into_iter().filter(|_| self.copy.is_some()) {
            std::os::unix::fs::chown(entry.unwrap().path(), Some(ORDINARY_USER), Some(ORDINARY_USER))
                .unwrap();
        }
        made
    }

    /// Runs each row's Python as a test of its own that must print `ok`, in order on one worker,
    /// and checks that it comes out as the row says.
    pub fn check(&self, suite: &Dir, options: &str, rows: &[(&str, &str, &str)]) -> Marks {
        suite.write("in/options.ss", format!("(language python) (loadcode a.py) {options}"));
        suite.write("in/output", "ok\n");
        let ids: Vec<String> =
            rows.iter().enumerate().map(|(index, row)| format!("{index}-{}", row.0)).collect();
        ids.iter().zip(rows).for_each(|(id, row)| suite.write(&format!("in/{id}/input"), row.1));
        let code = "import os, sys\nexec(sys.stdin.read())\nprint('ok')\n";
        let submission = dir(&[("a.py", code), ("data.txt", "as handed in"), ("more/kept.txt", "kept")]);
        let marks = finish(&mut self.runtests(&[suite, &submission, &"--format=json", &"-j1"])).marks();
        assert_eq!(submission.read("data.txt"), "as handed in");
        marks.are(&ids.iter().zip(rows).map(|(id, row)| (id.as_str(), row.2)).collect::<Vec<_>>())
    }
}

#[test]
fn with_no_means_of_confinement_nothing_runs_unless_asked() {
    on(&[Kernel::Neither], |machine| {
        let outside = machine.dir(&[]);
        let suite = dir(&[("in/options.ss", "(language python) (loadcode a.py)"), ("in/t/output", "")]);
        let submission = dir(&[("a.py", &format!("open({:?}, 'w')", outside.join("ran")))]);
        let refused = finish(&mut machine.runtests(&[&suite, &submission])).exits(3).says(&["--no-sandbox"]);
        assert!(refused.stdout.is_empty() && !outside.join("ran").exists());
        finish(&mut machine.runtests(&[&"doctor"])).exits(3).says(&["broken", "user.max_user_namespaces"]);

        finish(&mut machine.runtests(&[&suite, &submission, &"--no-sandbox"])).exits(0);
        assert!(outside.join("ran").exists());
    });
}

#[test]
fn doctor_names_the_method_and_runs_each_language() {
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        if machine.copy.is_none() {
            let method = if machine.kernel == Kernel::Landlock { "Landlock" } else { "seccomp" };
            // With an empty cache, so that each driver is built under this method too.
            finish(machine.runtests(&[&"doctor"]).env("XDG_CACHE_HOME", dir(&[]))).exits(0).says(&[
                method,
                "ok      python",
                "ok      files",
            ]);
        }
    });
}
