//! A worker's handle on one keeper.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::fs::{MemfdFlags, SealFlags};

use super::job::{Ending, Fault, Job, Outcome, Owner, Server, Start};
use super::layout::{Layer, Layout};
use super::protocol::{self, Frame, Launch, Method, Order, Report, Setup, View};
use super::{entry, view};
use crate::files::{File, Tree};

/// What is fixed when a cell is opened. Jobs that agree on it can share one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub exposed: Vec<PathBuf>,
    pub owner: Owner,
    pub warm: bool,
    /// Tells apart the cells that are kept for lasting servers.
    pub reserved_for: Option<usize>,
}

#[derive(Debug)]
pub struct Cell {
    pub kind: Kind,
    pub method: Method,
    /// The running servers, outermost first, each with the outcome of its start.
    pub servers: Vec<(Arc<Server>, Arc<Outcome>)>,
    /// Whether it must not be used again.
    pub spoiled: bool,
    socket: UnixStream,
    keeper: Option<Child>,
    layout: Layout,
    /// The most servers that have run since the areas were last emptied.
    hosted: usize,
}

impl Cell {
    pub fn open(method: Method, kind: &Kind, hidden: &[PathBuf]) -> Result<Self, Fault> {
        Self::start_keeper(method, kind, hidden)
            .map_err(|error| Fault(format!("cannot start a sandbox: {error}")))
    }

    fn start_keeper(method: Method, kind: &Kind, hidden: &[PathBuf]) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let keeper = Command::new("/proc/self/exe")
            .arg0(entry::KEEPER)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let (kind, servers, layout) = (kind.clone(), Vec::new(), Layout::default());
        let cell =
            Self { kind, method, servers, spoiled: false, socket, keeper: Some(keeper), layout, hosted: 0 };

        let program = std::env::current_exe()?;
        let Kind { mut exposed, owner, warm, .. } = cell.kind.clone();
        if owner == Owner::Staff {
            exposed.push(program.clone());
        }
        let view =
            if method == Method::Unconfined { View::default() } else { view::of(&exposed, hidden, method) };
        let temp_dir = std::path::absolute(std::env::temp_dir())?.into();
        protocol::send(
            &cell.socket,
            &Setup { method, view, owner, warm, program: program.into(), temp_dir },
            &[],
        )?;
        Frame::receive(&cell.socket)?.parse::<Result<(), String>>()?.map_err(io::Error::other)?;
        Ok(cell)
    }

    /// Runs a job that comes from the first `depth` servers. None means that one of them was lost.
    pub fn run(&mut self, job: &Job, depth: usize, stays: bool) -> io::Result<Option<Outcome>> {
        let launch = match &job.start {
            Start::Exec(command) => Launch::Exec {
                command: command.clone(),
                env: job.env.clone(),
                channels: job.channels || stays,
            },
            Start::Fork(_) => Launch::Fork,
            Start::Ask(_) => Launch::Ask,
        };
        let mut inputs = vec![sealed(&job.stdin)?];
        if !matches!(launch, Launch::Exec { channels: false, .. }) {
            inputs.push(sealed(&job.request)?);
        }
        let collect = job.collect.iter().map(|(area, path)| (*area, path.into())).collect();
        // A server can write while its files are being checked, so nothing that it could reach outlives it.
        let wipe = depth < self.hosted;
        if wipe {
            self.layout = Layout::default();
        }
        self.hosted = depth + usize::from(stays);
        let changes = self.layout.change_to(
            self.servers[..depth].iter().map(|(server, _)| &server.0).chain([job]).fold(Vec::new(), stack),
        );
        let order = Order { depth, wipe, changes, launch, stays, limits: job.limits, collect };

        self.spoiled = true;
        protocol::send(&self.socket, &order, &inputs.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
        let report =
            Frame::receive(&self.socket)?.parse::<Result<Report, String>>()?.map_err(io::Error::other)?;
        self.spoiled = report.spoiled;
        self.servers.truncate(report.depth.min(depth));
        self.layout.forget(report.lost);

        let mut files = Tree::default();
        for entry in report.collected {
            match entry.bytes {
                Some(bytes) => {
                    files.insert(entry.path, File { executable: entry.executable, ..File::new(bytes) })
                }
                None => _ = files.dirs.insert(entry.path.into()),
            }
        }
        let [stdout, stderr, result, message] = report.streams.map(serde_bytes::ByteBuf::into_vec);
        let (limits, cpu, left_traces) = (job.limits, report.cpu, report.left_traces);
        let outcome = |ending: Ending| Outcome {
            ending,
            limits,
            stdout,
            stderr,
            result,
            message,
            cpu,
            files,
            left_traces,
        };
        Ok(report.ending.map(outcome))
    }
}

/// Puts a job's layers over those so far. One that is repeated keeps only its later place.
fn stack(mut layers: Vec<Layer>, job: &Job) -> Vec<Layer> {
    for layer in &job.layers {
        layers.retain(|(area, tree)| *area != layer.0 || !Arc::ptr_eq(tree, &layer.1));
        layers.push(layer.clone());
    }
    layers
}

/// A file in memory that no one can change. As stdin it never blocks us, whether or not it is read.
fn sealed(bytes: &[u8]) -> io::Result<std::fs::File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = std::fs::File::from(rustix::fs::memfd_create("input", flags)?);
    if !bytes.is_empty() {
        file.write_all(bytes)?;
        io::Seek::rewind(&mut file)?;
    }
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

impl Drop for Cell {
    fn drop(&mut self) {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        let Some(mut keeper) = self.keeper.take() else { return };
        if self.method == Method::Namespaces {
            // The kernel takes its time over namespaces, and there is nothing on disk to wait for.
            _ = std::thread::Builder::new().spawn(move || keeper.wait());
        } else {
            // It exits once its directory is gone.
            _ = keeper.wait();
        }
    }
}
