//! What /proc says of this process's descendants.

use std::io::Read;
use std::time::Duration;

use super::sys::Pid;

/// One reading of a process.
#[derive(Clone, Copy, Debug)]
pub struct Process {
    pub pid: Pid,
    pub group: Pid,
    pub threads: usize,
    /// Its own CPU time, and that of the children it has waited for.
    pub cpu: Duration,
    /// Resident bytes.
    pub resident: u64,
    state: char,
}

impl Process {
    /// None if it has gone.
    pub fn read(pid: Pid) -> Option<Self> {
        Self::parse(pid, &read(&format!("/proc/{pid}/stat"))?)
    }

    fn parse(pid: Pid, stat: &str) -> Option<Self> {
        // The name in brackets is the process's own choice, so count from the last bracket.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').take(22).collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
        Some(Self {
            pid,
            group: field(5)? as Pid,
            threads: field(20)? as usize,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident: field(24)? * rustix::param::page_size() as u64,
            state: fields[0].chars().next()?,
        })
    }

    /// Whether it only waits to be reaped. Its first thread may end before its others do.
    pub fn is_dead(&self) -> bool {
        self.state == 'Z' && self.threads <= 1
    }

    /// Whether any of its threads is on a CPU or waiting for one.
    pub fn is_runnable(&self) -> bool {
        self.state == 'R' || (self.threads > 1 && self.each_thread().any(|thread| thread.state == 'R'))
    }

    /// Resident bytes, also when its first thread has ended and so reports none.
    pub fn memory(&self) -> u64 {
        match self.state {
            'Z' => self.each_thread().map(|thread| thread.resident).max().unwrap_or(0),
            _ => self.resident,
        }
    }

    /// Resident bytes, with each shared page divided among its sharers. It is slow to read.
    pub fn memory_share(&self) -> u64 {
        let share = named_field(&format!("/proc/{}/smaps_rollup", self.pid), "Pss");
        // It may have gone since it was read, or have hidden that file.
        let whole = || Self::read(self.pid).map_or(0, |now| now.memory());
        share.map_or_else(whole, |kilobytes| kilobytes * 1024)
    }

    fn each_thread(&self) -> impl Iterator<Item = Self> {
        threads(self.pid).filter_map(|dir| Self::parse(self.pid, &read(&format!("{dir}/stat"))?))
    }
}

/// A small file of /proc, without the `stat` that `std::fs::read` spends on learning its size.
fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    std::fs::File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn named_field(path: &str, name: &str) -> Option<u64> {
    let text = read(path)?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next()?.parse().ok()
}

/// A number from the `status` file of a process or a thread.
pub fn status_field(pid: Pid, name: &str) -> Option<u64> {
    named_field(&format!("/proc/{pid}/status"), name)
}

fn threads(pid: Pid) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.path().into_os_string().into_string().ok())
}

/// Every process below this one, parents first. A keeper adopts orphans, so none can leave.
pub fn descendants() -> Vec<Pid> {
    let mut found = vec![std::process::id() as Pid];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        for children in threads(parent).filter_map(|dir| read(&format!("{dir}/children"))) {
            found.extend(children.split_whitespace().filter_map(|pid| pid.parse::<Pid>().ok()));
        }
        next += 1;
    }
    found.split_off(1)
}

/// How many processes and threads the machine has.
pub fn machine_total() -> u64 {
    let total = read("/proc/loadavg").and_then(|load| load.split(['/', ' ']).nth(4)?.parse().ok());
    total.unwrap_or(0)
}
