//! Ending and reaping the processes of a cell.

use std::collections::HashMap;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::process::PidfdFlags;

use super::streams;
use crate::sandbox::processes::{self, Process};
use crate::sandbox::sys::{self, Exit, Pid};

/// A descriptor that becomes readable when the process ends.
pub fn pidfd(pid: Pid) -> std::io::Result<OwnedFd> {
    let pid = rustix::process::Pid::from_raw(pid).ok_or(rustix::io::Errno::SRCH)?;
    Ok(rustix::process::pidfd_open(pid, PidfdFlags::empty())?)
}

#[derive(Default)]
pub struct Family {
    /// The children that we started, and how each ended once it has.
    started: HashMap<Pid, Option<Exit>>,
    /// The CPU time of every orphan that we have reaped.
    pub orphans_cpu: Duration,
}

impl Family {
    /// Notes a child whose exit will be asked for.
    pub fn started(&mut self, pid: Pid) {
        self.started.insert(pid, None);
    }

    /// How a child that we started has ended, if it has.
    pub fn take_exit(&mut self, pid: Pid) -> Option<Exit> {
        self.reap();
        let exit = (*self.started.get(&pid)?)?;
        self.started.remove(&pid);
        Some(exit)
    }

    /// Reaps each child that has ended. Returns whether any child is left.
    pub fn reap(&mut self) -> bool {
        loop {
            match sys::wait(-1, libc::WNOHANG) {
                // A child that has made us its tracer reports its stops too.
                Ok(Some((_, exit))) if libc::WIFSTOPPED(exit.status) => {}
                Ok(Some((pid, exit))) => match self.started.get_mut(&pid) {
                    Some(slot) => *slot = Some(exit),
                    None => self.orphans_cpu += exit.cpu,
                },
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    /// Kills every process but the `spared`, and returns how many processes and threads that was.
    ///
    /// It looks again until it finds nothing new. A process that forks and exits to stay ahead
    /// of us leaves its old self to be found, so no look comes up empty while one is alive.
    pub fn sweep(&mut self, spared: &[Pid]) -> usize {
        let mut first_count = None;
        let mut last_seen = Vec::new();
        while self.reap() {
            let mut seen = processes::descendants();
            seen.retain(|pid| !spared.contains(pid));
            let found: Vec<Process> = seen.iter().filter_map(|pid| Process::read(*pid)).collect();
            first_count.get_or_insert(found.iter().map(|process| process.threads).sum());
            let alive: Vec<Pid> =
                found.iter().filter(|process| !process.is_dead()).map(|process| process.pid).collect();
            if alive.is_empty() && seen == last_seen {
                // One that died since the last reaping would have its CPU time charged to the next job.
                self.reap();
                break;
            }
            alive.iter().for_each(|pid| sys::signal(*pid, libc::SIGKILL));
            if let Some(Ok(last)) = alive.last().map(|pid| pidfd(*pid)) {
                streams::wait_for(last.as_fd(), PollFlags::IN, Duration::from_millis(20));
            }
            last_seen = seen;
        }
        first_count.unwrap_or(0)
    }
}
