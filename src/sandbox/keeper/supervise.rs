//! Running one job to its end, and keeping the stack of servers.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::family::pidfd;
use super::meter::Meter;
use super::spawn::Refusal;
use super::streams::{self, Control, Streams};
use super::{Keeper, MAX_PROCESSES};
use crate::sandbox::job::{Ending, Limit, Limits};
use crate::sandbox::processes::{self, Process};
use crate::sandbox::protocol::{self, Launch, Order, Report};
use crate::sandbox::sys::{self, Exit, Pid};

/// How long a server may take to report that its child has been killed, before it is replaced.
const PATIENCE: Duration = Duration::from_secs(2);

/// Most jobs end within this, and are not worth waking for each time they print.
const QUIET_START: Duration = Duration::from_millis(2);

pub struct Server {
    pid: Pid,
    control: Control,
    streams: Streams,
    /// Its resident bytes when it became ready.
    size: u64,
    /// The most that it may hold.
    allowed: u64,
    paused: bool,
}

/// A job that has been started.
struct Running {
    /// Its first process, unless that is a fork, whose pid we never take a server's word for.
    pid: Option<Pid>,
    /// Readable once that process has ended, if it is our own child. If not, the top server tells us.
    ended: Option<OwnedFd>,
    /// Its socket, if it is or is to be a server.
    control: Option<Control>,
    streams: Streams,
    /// What is still to be written to that socket.
    unsent: std::collections::VecDeque<u8>,
    /// The CPU time that its process had before the job.
    earlier_cpu: Duration,
}

enum Event {
    Ready,
    Ended(Exit),
    Overran(Limit),
    /// The server that it came from has gone.
    Orphaned,
}

impl Keeper<'_> {
    fn server_pids(&self) -> Vec<Pid> {
        self.servers.iter().map(|server| server.pid).collect()
    }

    pub(super) fn pause_servers(&mut self) {
        if let Some(top) = self.servers.last_mut() {
            sys::signal(top.pid, libc::SIGSTOP);
            top.paused = true;
        }
        self.family.sweep(&self.server_pids());
    }

    /// Leaves `depth` servers running and ready for a job, or fewer if some no longer answer.
    pub(super) fn end_servers_above(&mut self, depth: usize) {
        while self.servers.len() > depth {
            let ended = self.servers.pop().map(|server| server.pid);
            self.kill_job(ended);
        }
        if let Some(top) = self.servers.last_mut().filter(|top| top.paused) {
            sys::signal(top.pid, libc::SIGCONT);
            top.paused = false;
        }
    }

    /// Kills all but the servers, and takes the top server's report of it. Returns as `sweep` does.
    fn kill_job(&mut self, pid: Option<Pid>) -> usize {
        let killed = self.family.sweep(&self.server_pids());
        pid.and_then(|pid| self.family.take_exit(pid));
        if let Some(top) = self.servers.last_mut() {
            sys::signal(top.pid, libc::SIGCONT);
            if top.control.await_line(PATIENCE).is_none() {
                self.end_servers_above(self.servers.len() - 1);
            }
        }
        killed
    }

    /// Runs a job whose files are in place.
    pub(super) fn supervise(&mut self, order: &Order, inputs: &[OwnedFd]) -> io::Result<Report> {
        let allowance = self.servers.first().map_or(0, |runtime| runtime.size);
        let limits = Limits { memory: order.limits.memory.saturating_add(allowance), ..order.limits };
        // A server that is asked does the job itself, so it leaves the stack until it is ready again.
        let asked = self.servers.pop_if(|_| matches!(order.launch, Launch::Ask));
        let sizes = asked.as_ref().map(|server| (server.size, server.allowed));
        let asked_pid = asked.as_ref().map(|server| server.pid);
        let started = match asked {
            Some(server) => self.ask(server, inputs),
            None => self.launch(order, inputs),
        };
        let mut job = match started {
            Ok(Some(job)) => job,
            Ok(None) => {
                match asked_pid {
                    Some(_) => drop(self.kill_job(asked_pid)),
                    None => self.end_servers_above(order.depth - 1),
                }
                return Ok(Report::default());
            }
            Err(Refusal::Program(why)) => {
                return Ok(Report { ending: Some(Ending::NotStarted(why)), ..Report::default() });
            }
            Err(Refusal::Machine(error)) => return Err(error),
        };
        let mut meter = Meter::start(limits);
        let event = self.watch(&mut job, &mut meter, limits)?;

        let mut cpu = meter.cpu;
        let mut server = None;
        let (mut ending, strays) = match event {
            Event::Ready => {
                server = job.pid.or_else(|| self.newest_process()).and_then(Process::read);
                let spared: Vec<Pid> =
                    self.server_pids().into_iter().chain(server.map(|server| server.pid)).collect();
                cpu = cpu.max(
                    server.map_or(cpu, |server| sys::cpu_time(server.pid).saturating_sub(job.earlier_cpu)),
                );
                (server.map(|_| Ending::Ready), self.family.sweep(&spared))
            }
            Event::Ended(exit) => {
                cpu = cpu.max(exit.cpu.saturating_sub(job.earlier_cpu));
                // Our own peak is handed down to what we exec, and a server's covers its earlier jobs.
                let too_big = exit.peak > limits.memory
                    && asked_pid.is_none()
                    && (job.pid.is_none() || exit.peak > sys::own_peak());
                let ending = if too_big { Ending::Overran(Limit::Memory) } else { ending_of(exit.status) };
                (Some(ending), self.family.sweep(&self.server_pids()))
            }
            Event::Overran(limit) => (Some(Ending::Overran(limit)), self.kill_job(job.pid)),
            Event::Orphaned => (None, 0),
        };
        job.streams.drain();
        ending = ending.map(|ending| match ending {
            Ending::Overran(Limit::Memory | Limit::Output | Limit::Scratch) => ending,
            _ if job.streams.overflow(limits.output) => Ending::Overran(Limit::Output),
            // A job that fails after being refused more processes has failed for that reason.
            _ if strays.max(meter.most_processes) > MAX_PROCESSES - 16
                && !matches!(ending, Ending::Exited(0) | Ending::Ready) =>
            {
                Ending::Overran(Limit::Processes)
            }
            _ if cpu > limits.cpu => Ending::Overran(Limit::Cpu),
            _ => ending,
        });
        let streams = job.streams.take();
        match (server, job.control) {
            (Some(server), Some(control)) if ending == Some(Ending::Ready) => {
                let (size, allowed) = sizes.unwrap_or((server.resident, limits.memory));
                self.servers.push(Server {
                    pid: server.pid,
                    control,
                    streams: job.streams,
                    size,
                    allowed,
                    paused: false,
                });
            }
            (Some(server), _) => drop(self.kill_job(Some(server.pid))),
            _ if ending.is_none() => {
                self.end_servers_above(self.servers.len().saturating_sub(1));
                self.family.sweep(&self.server_pids());
            }
            _ => {}
        }
        Ok(Report { ending, streams, cpu, left_traces: strays > 0, ..Report::default() })
    }

    /// The top server's child, which has just said that it is ready.
    fn newest_process(&self) -> Option<Pid> {
        let parent = self.servers.last()?.pid;
        processes::descendants()
            .into_iter()
            .find(|pid| processes::status_field(*pid, "PPid") == Some(parent as u64))
    }

    /// Execs or forks. None means that the server to fork has gone.
    fn launch(&mut self, order: &Order, inputs: &[OwnedFd]) -> Result<Option<Running>, Refusal> {
        let streams = Streams::new(2 * inputs.len())?;
        let (control, theirs) = order.stays.then(Control::pair).transpose()?.unzip();
        let fds: Vec<BorrowedFd> = inputs[..1]
            .iter()
            .chain(&streams.writers)
            .chain(&inputs[1..])
            .chain(&theirs)
            .map(AsFd::as_fd)
            .collect();
        let mut pid = None;
        if let Launch::Exec { command, env, .. } = &order.launch {
            self.family.started(*pid.insert(self.spawner.spawn(command, env, &fds)?));
        } else if self
            .servers
            .last()
            .is_none_or(|top| protocol::send_some(&top.control.socket, b"f", &fds).is_err())
        {
            return Ok(None);
        }
        let ended = pid.map(pidfd).transpose()?;
        Ok(Some(Running {
            pid,
            ended,
            control,
            streams,
            unsent: Default::default(),
            earlier_cpu: Duration::ZERO,
        }))
    }

    /// None means that the server has gone.
    fn ask(&mut self, mut server: Server, inputs: &[OwnedFd]) -> Result<Option<Running>, Refusal> {
        // Nothing that it said or printed between jobs belongs to this one.
        server.streams.drain();
        server.streams.take();
        let Ok(ended) = pidfd(server.pid) else { return Ok(None) };
        if server.control.line().is_some() || server.control.closed {
            return Ok(None);
        }
        let mut request = std::fs::File::from(inputs[1].try_clone()?);
        let mut unsent = format!("{}\n", request.metadata()?.len()).into_bytes();
        request.read_to_end(&mut unsent)?;
        Ok(Some(Running {
            pid: Some(server.pid),
            ended: self.servers.is_empty().then_some(ended),
            control: Some(server.control),
            streams: server.streams,
            unsent: unsent.into(),
            earlier_cpu: sys::cpu_time(server.pid),
        }))
    }

    fn watch(&mut self, job: &mut Running, meter: &mut Meter, limits: Limits) -> io::Result<Event> {
        let host_cpu =
            |keeper: &Self| keeper.servers.last().map_or(Duration::ZERO, |top| sys::cpu_time(top.pid));
        let mut counted_from = None;
        let orphans_before = self.family.orphans_cpu;
        let mut quiet = true;
        let mut looks = 0u32;
        loop {
            job.send();
            self.wait_for_news(
                job,
                if quiet { QUIET_START } else { meter.until_due() },
                std::mem::take(&mut quiet),
            )?;
            if let Some(event) = self.news(job) {
                return Ok(event);
            }
            job.streams.drain();
            if job.streams.overflow(limits.output) {
                return Ok(Event::Overran(Limit::Output));
            }
            if !meter.until_due().is_zero() {
                continue;
            }
            self.family.reap();
            let servers = self.server_pids();
            let pids: Vec<Pid> =
                processes::descendants().into_iter().filter(|pid| !servers.contains(pid)).collect();
            let members: Vec<Process> = pids.iter().filter_map(|pid| Process::read(*pid)).collect();
            // The top server may hold the student's code, so what it uses meanwhile counts too.
            let host = servers.last().and_then(|pid| Process::read(*pid));
            let hosting = host_cpu(self);
            let hosting = hosting.saturating_sub(*counted_from.get_or_insert(hosting));
            let own =
                members.iter().map(|process| process.cpu).sum::<Duration>().saturating_sub(job.earlier_cpu);
            let cpu = own + hosting + (self.family.orphans_cpu - orphans_before);
            if servers.len() > 1
                && host.zip(self.servers.last()).is_some_and(|(host, top)| host.memory() > top.allowed)
            {
                return Ok(Event::Overran(Limit::Memory));
            }
            if let Some(limit) = meter.look(&members, host.as_ref(), cpu, self.ipc.shared_memory()) {
                return Ok(Event::Overran(limit));
            }
            looks += 1;
            if looks.is_multiple_of(4) && self.scratch.was_touched() && self.scratch.written(&pids).is_over()
            {
                return Ok(Event::Overran(Limit::Scratch));
            }
        }
    }

    /// Sleeps until there is something to look at. It is an error if the worker has gone.
    fn wait_for_news(&self, job: &Running, timeout: Duration, quiet: bool) -> io::Result<()> {
        let mut fds = vec![PollFd::new(self.socket, PollFlags::IN)];
        match (&job.ended, self.servers.last()) {
            (Some(ended), _) => fds.push(PollFd::new(ended, PollFlags::IN)),
            (None, top) => fds.extend(top.map(|top| PollFd::new(&top.control.socket, PollFlags::IN))),
        }
        let wanted = if job.unsent.is_empty() { PollFlags::IN } else { PollFlags::IN | PollFlags::OUT };
        fds.extend(
            job.control
                .iter()
                .filter(|control| !control.closed)
                .map(|control| PollFd::new(&control.socket, wanted)),
        );
        fds.extend(job.streams.polled().filter(|_| !quiet));
        streams::poll(&mut fds, timeout);
        if fds[0].revents().is_empty() { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }

    fn news(&mut self, job: &mut Running) -> Option<Event> {
        if job.control.as_mut().and_then(Control::line).is_some_and(|line| line == "ready") {
            return Some(Event::Ready);
        }
        if job.ended.is_some() {
            return self.family.take_exit(job.pid?).map(Event::Ended);
        }
        let control = &mut self.servers.last_mut()?.control;
        match control.line() {
            Some(line) => Some(parse_exit(&line).map_or(Event::Orphaned, Event::Ended)),
            None => control.closed.then_some(Event::Orphaned),
        }
    }
}

impl Running {
    fn send(&mut self) {
        if let Some(control) = self.control.as_ref().filter(|_| !self.unsent.is_empty()) {
            match protocol::send_some(&control.socket, self.unsent.as_slices().0, &[]) {
                Ok(sent) => drop(self.unsent.drain(..sent)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => self.unsent.clear(),
            }
        }
    }
}

/// A server's line about its child: the status, CPU microseconds and peak kilobytes.
fn parse_exit(line: &str) -> Option<Exit> {
    let mut numbers = line.split(' ').map(|number| number.parse::<u64>().ok());
    let status = numbers.next()??.try_into().ok()?;
    Some(Exit {
        status,
        cpu: Duration::from_micros(numbers.next()??),
        peak: numbers.next()??.saturating_mul(1024),
    })
}

fn ending_of(status: i32) -> Ending {
    match libc::WTERMSIG(status) {
        0 => Ending::Exited(libc::WEXITSTATUS(status)),
        libc::SIGXFSZ => Ending::Overran(Limit::Scratch),
        signal => Ending::Signalled(signal),
    }
}
