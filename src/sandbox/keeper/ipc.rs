//! System V and POSIX IPC objects, which outlive the processes that make them.
//!
//! Only a cell with its own IPC namespace allows them. A job that leaves one spoils the cell.

use std::fs::File;
use std::os::unix::fs::FileExt;

use crate::sandbox::protocol::Method;

pub struct Ipc {
    /// The kernel's tables, each a heading and then a line for each object.
    tables: Vec<File>,
    /// The directory of message queues, which grows with each, and its size when empty.
    queues: Option<(File, u64)>,
}

impl Ipc {
    pub fn new(method: Method) -> Self {
        let open = |path: &str| File::open(path).ok().filter(|_| method == Method::Namespaces);
        Self {
            tables: ["shm", "sem", "msg"]
                .iter()
                .filter_map(|kind| open(&format!("/proc/sysvipc/{kind}")))
                .collect(),
            queues: open("/dev/mqueue").and_then(|dir| dir.metadata().ok().map(|about| (dir, about.len()))),
        }
    }

    pub fn in_use(&self) -> bool {
        let has_rows = |table: &File| {
            let mut start = [0; 512];
            let read = table.read_at(&mut start, 0).unwrap_or(0);
            memchr::memchr(b'\n', &start[..read]).is_some_and(|heading| heading + 1 < read)
        };
        let grown = |(dir, empty): &(File, u64)| dir.metadata().is_ok_and(|about| about.len() != *empty);
        self.tables.iter().any(has_rows) || self.queues.as_ref().is_some_and(grown)
    }

    /// Resident bytes of shared memory, which need not be part of any process.
    pub fn shared_memory(&self) -> u64 {
        let table = self
            .in_use()
            .then(|| std::fs::read_to_string("/proc/sysvipc/shm").ok())
            .flatten()
            .unwrap_or_default();
        table.lines().filter_map(|row| row.split_whitespace().nth_back(1)?.parse::<u64>().ok()).sum()
    }
}
