//! Measuring a running job against its limits.

use std::time::{Duration, Instant};

use super::MAX_PROCESSES;
use crate::sandbox::job::{Limit, Limits};
use crate::sandbox::processes::Process;

/// How often a job is measured.
pub const TICK: Duration = Duration::from_millis(10);

/// Elapsed time may be this many times the CPU limit.
const ELAPSED_FACTOR: u32 = 3;

/// Children that no one waits for take their CPU time with them, and could keep a job looking
/// busy for ever. No real load slows a job this many times over.
const WALL_FACTOR: u32 = 100;
const WALL_GRACE: Duration = Duration::from_secs(30);

pub struct Meter {
    limits: Limits,
    started: Instant,
    last_look: Instant,
    /// Time during which no thread wanted a CPU. Waiting for one is the machine's doing, so it is
    /// never counted. Sampling sees short-lived processes' waits, which /proc's totals lose.
    asleep: Duration,
    looked_too_big: bool,
    /// The most CPU time seen.
    pub cpu: Duration,
    /// The most processes and threads seen.
    pub most_processes: usize,
}

impl Meter {
    /// `limits.memory` includes any allowance for the runtime.
    pub fn start(limits: Limits) -> Self {
        let now = Instant::now();
        let (asleep, cpu) = Default::default();
        Self { limits, started: now, last_look: now, asleep, looked_too_big: false, cpu, most_processes: 0 }
    }

    /// How long until the next look.
    pub fn until_due(&self) -> Duration {
        TICK.saturating_sub(self.last_look.elapsed())
    }

    /// Takes one reading. `members` are the job's processes, `host` the server that is forking or
    /// reaping them, and `cpu` and `shared_memory` what the job has used in all.
    pub fn look(
        &mut self,
        members: &[Process],
        host: Option<&Process>,
        cpu: Duration,
        shared_memory: u64,
    ) -> Option<Limit> {
        // If we were kept waiting ourselves, one look says little about all that time.
        let since = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(25 * TICK);
        if !members.iter().chain(host).any(Process::is_runnable) {
            self.asleep += since;
        }
        self.cpu = self.cpu.max(cpu);
        self.most_processes = self.most_processes.max(members.iter().map(|process| process.threads).sum());
        let wall = self.started.elapsed();
        let elapsed = self.asleep + self.cpu.min(wall.saturating_sub(self.asleep));
        if self.most_processes > MAX_PROCESSES + MAX_PROCESSES / 4 {
            Some(Limit::Processes)
        } else if self.is_too_big(members) || shared_memory > self.limits.memory {
            Some(Limit::Memory)
        } else if self.cpu > self.limits.cpu {
            Some(Limit::Cpu)
        } else {
            let stalled = wall > self.limits.cpu.saturating_mul(WALL_FACTOR).saturating_add(WALL_GRACE);
            (stalled || elapsed > self.limits.cpu.saturating_mul(ELAPSED_FACTOR)).then_some(Limit::Elapsed)
        }
    }

    fn is_too_big(&mut self, members: &[Process]) -> bool {
        let limit = self.limits.memory;
        if members.iter().any(|process| process.memory() > limit) {
            return true;
        }
        // Forks share pages, so the quick sum overstates. A child between vfork and exec shares
        // them all and still counts in full, so one look is not enough.
        let total = |size: fn(&Process) -> u64| members.iter().map(size).sum::<u64>();
        let too_big = total(Process::memory) > limit && total(Process::memory_share) > limit;
        std::mem::replace(&mut self.looked_too_big, too_big) && too_big
    }
}
