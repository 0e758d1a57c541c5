//! Starting a program with its descriptors and its environment.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use super::SCRATCH_BYTES;
use crate::sandbox::confine::landlock;
use crate::sandbox::job::{Area, Owner, ROOT, SYSTEM_PATH};
use crate::sandbox::sys::{self, Pid};

/// What would otherwise make a mark vary from one machine or run to the next.
const FIXED: &[(&str, &str)] = &[
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    ("USER", "student"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUTF8", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("MPLBACKEND", "Agg"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
];

pub struct Spawner {
    /// Where the areas really are.
    root: String,
    owner: Owner,
    rules: Option<OwnedFd>,
    stack: Vec<u8>,
}

/// Why a program did not start.
pub enum Refusal {
    /// It does not exist, or is not a program.
    Program(String),
    /// The machine has run out of something.
    Machine(io::Error),
}

/// What the child needs. It shares our memory until it execs, so it allocates nothing.
struct Launch<'a> {
    programs: &'a [CString],
    /// The shell, a free place, and then the arguments after the program's name.
    for_shell: Vec<*const c_char>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    fds: &'a [BorrowedFd<'a>],
    rules: Option<BorrowedFd<'a>>,
    failure: Option<io::Error>,
}

impl Spawner {
    pub fn new(root: &Path, owner: Owner, rules: Option<OwnedFd>) -> Self {
        Self { root: root.to_string_lossy().into(), owner, rules, stack: vec![0; 64 << 10] }
    }

    /// Rewrites the areas' real place in `text`, so that messages are the same in every cell.
    pub fn hide_root(&self, text: &mut Vec<u8>) {
        if self.root != ROOT && memchr::memmem::find(text, self.root.as_bytes()).is_some() {
            *text = String::from_utf8_lossy(text).replace(&self.root, ROOT).into();
        }
    }

    /// Starts `command` with `fds` as its descriptors 0 and up.
    pub fn spawn(
        &mut self,
        command: &[String],
        env: &[(String, String)],
        fds: &[BorrowedFd],
    ) -> Result<Pid, Refusal> {
        let tmp = Area::Tmp.dir();
        let mut variables: BTreeMap<&str, &str> = FIXED.iter().copied().collect();
        variables.extend([("HOME", tmp.as_str()), ("TMPDIR", &tmp), ("PATH", SYSTEM_PATH)]);
        variables.extend(env.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let staff_path = format!("{ROOT}/bin:{}", variables["PATH"]);
        if self.owner == Owner::Staff {
            variables.insert("PATH", &staff_path);
        }
        let name = command.first().map_or("", String::as_str);
        let programs = if name.contains('/') {
            self.c_strings([name])
        } else {
            self.c_strings(variables["PATH"].split(':').map(|dir| format!("{dir}/{name}")))
        };
        let arguments = self.c_strings(command);
        let environment = self.c_strings(variables.iter().map(|(name, value)| format!("{name}={value}")));
        let pointers = |strings: &[CString]| {
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect::<Vec<_>>()
        };
        let mut launch = Launch {
            programs: &programs,
            for_shell: [vec![c"/bin/sh".as_ptr()], pointers(&arguments)].concat(),
            arguments: pointers(&arguments),
            environment: pointers(&environment),
            fds,
            rules: self.rules.as_ref().map(AsFd::as_fd),
            failure: None,
        };
        let top = self.stack.as_mut_ptr_range().end.map_addr(|address| address & !15);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: we are suspended until the child execs or exits, so it alone uses `launch` and the
        // stack, and no signal handler is installed that could run on either.
        let pid = unsafe { libc::clone(child, top.cast(), flags, (&raw mut launch).cast()) };
        let pid = sys::check(pid).map_err(Refusal::Machine)?;
        let Some(error) = launch.failure else { return Ok(pid) };
        _ = sys::wait(pid, 0);
        match error.raw_os_error() {
            Some(libc::ENOMEM | libc::EAGAIN | libc::ENFILE | libc::EMFILE) => Err(Refusal::Machine(error)),
            _ => Err(Refusal::Program(format!("{name}: {error}"))),
        }
    }

    /// Each text as C has it: up to its first NUL.
    fn c_strings(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<CString> {
        let convert = |text: &str| CString::new(text.split('\0').next()?.replace(ROOT, &self.root)).ok();
        texts.into_iter().filter_map(|text| convert(text.as_ref())).collect()
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, and is suspended while we use it.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.failure = Some(launch.prepare().err().unwrap_or_else(|| launch.exec()));
    127
}

impl Launch<'_> {
    fn prepare(&self) -> io::Result<()> {
        use rustix::process::{self, Resource, Rlimit, Signal};
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // If ours is lower already, it stays.
        _ = process::setrlimit(
            Resource::Fsize,
            Rlimit { current: Some(SCRATCH_BYTES), maximum: Some(SCRATCH_BYTES) },
        );
        for (number, fd) in (0..).zip(self.fds) {
            // SAFETY: the child has its own table of descriptors, in which these numbers are placeholders.
            sys::check(unsafe { libc::dup2(fd.as_raw_fd(), number) })?;
        }
        self.rules.map_or(Ok(()), landlock::restrict)
    }

    /// As `execvp`, which would search our own PATH.
    fn exec(&mut self) -> io::Error {
        let mut failure = io::Error::from_raw_os_error(libc::ENOENT);
        for program in self.programs {
            // SAFETY: each array ends in null, and points to strings that `spawn` keeps alive.
            let run = |program, arguments: &[*const c_char]| unsafe {
                libc::execve(program, arguments.as_ptr(), self.environment.as_ptr())
            };
            run(program.as_ptr(), &self.arguments);
            let error = io::Error::last_os_error();
            if error.raw_os_error() == Some(libc::ENOEXEC) && self.for_shell.len() > 2 {
                self.for_shell[1] = program.as_ptr();
                run(self.for_shell[0], &self.for_shell);
            }
            if error.raw_os_error() != Some(libc::ENOENT) {
                failure = error;
            }
        }
        failure
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Machine(error)
    }
}
