//! What the sandbox is asked to run, and what comes back.
//!
//! A job's process has stdin, stdout and stderr. With [`Job::channels`] it also has
//!
//! | Descriptor | Use |
//! |---|---|
//! | 3 | a pipe for its result |
//! | 4 | a pipe for a message |
//! | 5 | a file that holds [`Job::request`], to read to its end |
//!
//! # Servers
//!
//! A [`Server`] is a job that stays, so that later jobs skip its start-up. It always has the
//! channels, and descriptor 6, a Unix stream socket. It writes the line `ready` there once it is
//! loaded, and then waits. If it exits instead, it has failed to start.
//!
//! For [`Start::Fork`] it receives one byte that carries, by `SCM_RIGHTS`, the descriptors 0 to 5
//! of the new job, and a seventh if that job is itself a server. It forks. The child closes the
//! socket, moves the descriptors into place, calls `setpgid(0, 0)` and does the job, in the
//! working directory that it inherited. The parent closes its copies, calls `wait4`, and writes
//! the line `STATUS CPU-MICROSECONDS MAXRSS-KB`. So servers form a stack: a language's runtime,
//! then one student's loaded code, then a case.
//!
//! For [`Start::Ask`] it receives the request's length as a decimal line and then the request, does
//! the job itself with the descriptors 1 to 4 that it started with, and writes `ready` again.
//! [`Job::stdin`] is not delivered. A server that exits or overruns a limit ends that job with
//! that outcome, and is started afresh for the next.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::files::Tree;

/// Where the areas appear to be. In arguments and environment values, the sandbox rewrites this
/// prefix to wherever they really are; inside, they are siblings, so `../kit` works too.
pub(super) const ROOT: &str = "/runtests-cell";

/// The PATH of every job that does not set its own.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The writable directories of a job. Each is as its layers say when the job starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Area {
    /// The working directory.
    Work,
    /// `TMPDIR` and `HOME`.
    Tmp,
    /// Drivers, harnesses and build products.
    Kit,
    /// Staff's files, which `run-student` puts out of reach.
    Test,
}

impl Area {
    pub(super) const ALL: [Self; 4] = [Self::Work, Self::Tmp, Self::Kit, Self::Test];

    pub(super) fn name(self) -> &'static str {
        ["work", "tmp", "kit", "test"][self as usize]
    }

    /// The area's path, for an argument or an environment value.
    pub fn dir(self) -> String {
        format!("{ROOT}/{}", self.name())
    }

    /// The path of a file in the area, for an argument or an environment value.
    pub fn path(self, file: &str) -> String {
        format!("{}/{file}", self.dir())
    }
}

/// How a job's process comes to be.
#[derive(Clone, Debug)]
pub enum Start {
    /// A program and its arguments. A bare name is looked for on the job's PATH.
    Exec(Vec<String>),
    /// A fork of a server.
    Fork(Arc<Server>),
    /// The server itself, for runtimes that cannot fork.
    Ask(Arc<Server>),
}

/// A job that stays; see the [module](self). It is known by the address of its `Arc`, is started
/// when a job needs it, and is ended when a job that does not come from it runs in its cell.
#[derive(Debug)]
pub struct Server(pub Job);

/// Whose code a job's first process is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    /// A student's, or a compiler that reads theirs.
    #[default]
    Student,
    /// Staff's. It is confined as well, and has `run-student` on its PATH.
    Staff,
}

/// What a job may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of all its processes. Elapsed time, less waiting for a CPU, may be three times it.
    pub cpu: Duration,
    /// Resident bytes, on top of what the first server of its stack held when it became ready.
    pub memory: u64,
    /// Bytes on stdout and stderr together.
    pub output: u64,
}

/// One thing to run.
#[derive(Clone, Debug)]
pub struct Job {
    /// How it starts. A job that comes from a server has that server's `env`, `exposed` and
    /// `owner`, not its own, and the server's `layers` under its own.
    pub start: Start,
    /// Variables on top of the fixed environment (PATH, HOME, TMPDIR, UTF-8, UTC, one thread).
    pub env: Vec<(String, String)>,
    /// Directories and files that it may read besides the system's, at their own paths.
    pub exposed: Vec<PathBuf>,
    /// Whose code it is.
    pub owner: Owner,
    /// Whether, as a server, it serves every submission. It is then kept apart from other jobs, which
    /// would end it.
    pub lasting: bool,
    /// Its files; a later layer wins. Reusing an `Arc` from the last job costs nothing.
    pub layers: Vec<(Area, Arc<Tree>)>,
    /// Its standard input.
    pub stdin: Arc<[u8]>,
    /// Whether it has descriptors 3 to 5. A job that comes from a server always does.
    pub channels: bool,
    /// What a driver should do.
    pub request: Vec<u8>,
    /// What it may use.
    pub limits: Limits,
    /// Files or directories to bring back afterwards; an empty path is the whole area. Only
    /// regular files that the job made or changed come back, unless a file is named itself.
    pub collect: Vec<(Area, PathBuf)>,
}

impl Job {
    /// A job with no files, no input and no channels.
    pub fn new(start: Start, limits: Limits) -> Self {
        Self {
            start,
            env: Vec::new(),
            exposed: Vec::new(),
            owner: Owner::Student,
            lasting: false,
            layers: Vec::new(),
            stdin: Arc::default(),
            channels: false,
            request: Vec::new(),
            limits,
            collect: Vec::new(),
        }
    }
}

/// The limits that a job can overrun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// CPU time.
    Cpu,
    /// Elapsed time.
    Elapsed,
    /// Resident memory.
    Memory,
    /// Printed bytes.
    Output,
    /// Bytes or entries written to its areas.
    Scratch,
    /// Processes and threads.
    Processes,
}

/// How a job ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It exited with this code.
    Exited(i32),
    /// This signal ended it.
    Signalled(i32),
    /// It overran a limit.
    Overran(Limit),
    /// A server said `ready`.
    Ready,
    /// Its program could not be run, for this reason.
    NotStarted(String),
}

/// What a job did.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// The limits that it ran under.
    pub limits: Limits,
    /// What it printed.
    pub stdout: Vec<u8>,
    /// What it printed to stderr.
    pub stderr: Vec<u8>,
    /// What it wrote to descriptor 3.
    pub result: Vec<u8>,
    /// What it wrote to descriptor 4.
    pub message: Vec<u8>,
    /// CPU time.
    pub cpu: Duration,
    /// What [`Job::collect`] asked for, by path within its area.
    pub files: Tree,
    /// Whether it changed any file or left a process. For a server, that means that its forks
    /// would not find what it left, so each case must load the code for itself.
    pub left_traces: bool,
}

impl Outcome {
    /// The outcome of a job that printed and left nothing.
    pub fn silent(ending: Ending, limits: Limits) -> Self {
        let [stdout, stderr, result, message] = Default::default();
        let (cpu, files) = Default::default();
        Self { ending, limits, stdout, stderr, result, message, cpu, files, left_traces: false }
    }
}

/// A failure of the sandbox or of a server's start-up, as opposed to a job's own.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);
