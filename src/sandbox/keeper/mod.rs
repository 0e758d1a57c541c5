//! The process that keeps one cell: it confines itself, then runs the worker's orders one by one.

mod disk;
mod family;
mod ipc;
mod meter;
mod scratch;
mod setup;
mod spawn;
mod streams;
mod supervise;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::PollFlags;

use super::job::{Ending, Limit};
use super::protocol::{self, Frame, Order, Report};
use family::Family;
use ipc::Ipc;
use scratch::Scratch;
use spawn::Spawner;
pub use streams::{MAX_MESSAGE, MAX_RESULT};
use supervise::Server;

/// How many processes and threads a job may have at once.
pub const MAX_PROCESSES: usize = 256;

/// How many bytes a job may write to its areas.
pub const SCRATCH_BYTES: u64 = 256 << 20;

/// How many files and directories a job may make.
pub const SCRATCH_ENTRIES: u64 = 20_000;

/// No one meters a server between jobs, so one left waiting this long is paused.
const PAUSE_AFTER: Duration = Duration::from_millis(50);

/// Runs as a keeper, with the worker's socket as stdin.
pub fn main() -> i32 {
    let Ok(socket) = setup::detach() else { return 1 };
    let Err(error) = setup::run(&socket) else { return 0 };
    _ = protocol::send(&socket, &Err::<(), _>(error.to_string()), &[]);
    1
}

struct Keeper<'a> {
    socket: &'a UnixStream,
    scratch: Scratch,
    spawner: Spawner,
    family: Family,
    ipc: Ipc,
    /// Outermost first.
    servers: Vec<Server>,
}

impl Keeper<'_> {
    /// Serves until the worker hangs up, and then ends every process of the cell.
    fn serve(mut self) -> io::Result<()> {
        let served = self.answer_orders();
        self.family.sweep(&[]);
        served
    }

    fn answer_orders(&mut self) -> io::Result<()> {
        protocol::send(self.socket, &Ok::<(), String>(()), &[])?;
        loop {
            if !self.servers.is_empty() && !streams::wait_for(self.socket.as_fd(), PollFlags::IN, PAUSE_AFTER)
            {
                self.pause_servers();
            }
            let Ok(frame) = Frame::receive(self.socket) else { return Ok(()) };
            let report = self.carry_out(frame.parse()?, &frame.fds)?;
            protocol::send(self.socket, &Ok::<_, String>(report), &[])?;
        }
    }

    fn carry_out(&mut self, order: Order, inputs: &[std::os::fd::OwnedFd]) -> io::Result<Report> {
        // The last student's processes go before the next one's files come.
        self.end_servers_above(order.depth);
        if order.wipe {
            self.scratch.wipe()?;
        }
        self.scratch.apply(&order.changes)?;
        let mut report = if self.servers.len() == order.depth {
            self.supervise(&order, inputs)?
        } else {
            Report::default()
        };
        report.depth = self.servers.len();
        report.spoiled = self.ipc.in_use();
        if self.scratch.was_touched() {
            report.left_traces = true;
            let written = self.scratch.written(&[]);
            // Whatever its exit code: a driver reports the failed write as an error, and exits with 0.
            if report.ending != Some(Ending::Ready) && (written.is_over() || written.is_full()) {
                report.ending = Some(Ending::Overran(Limit::Scratch));
            }
        }
        report.collected = self.scratch.collect(&order.collect);
        match self.scratch.restore() {
            Ok(lost) => report.lost = lost,
            Err(_) => report.spoiled = true,
        }
        self.spawner.hide_root(&mut report.streams[1]);
        Ok(report)
    }
}
