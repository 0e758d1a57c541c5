//! The only place that starts untrusted code, and the only `unsafe`.
//!
//! Each worker has a few cells. A cell is one confined process, its keeper, which is this same
//! program started again. The keeper lays out a job's files, runs it, enforces its limits, ends
//! whatever it left running and restores the files, so confinement is paid for once a cell rather
//! than once a case. When we exit or are killed, its socket closes and it takes the cell down.

#![allow(unsafe_code)]

mod cell;
mod cells;
mod confine;
mod entry;
pub mod job;
mod keeper;
mod layout;
mod processes;
mod protocol;
mod run_student;
mod sys;
mod view;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use cells::Cells;
pub use job::*;
pub use keeper::{MAX_MESSAGE, MAX_PROCESSES, MAX_RESULT, SCRATCH_BYTES, SCRATCH_ENTRIES};
pub use protocol::Method;
pub use view::is_system_path;

use cell::{Cell, Kind};

/// Whether student code is confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    /// By the best means that this machine allows.
    On,
    /// Not at all, though limits still apply.
    Off,
}

/// How jobs are confined in this run. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Sandbox(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    hidden: Vec<PathBuf>,
    /// Settled by the first cell that is opened.
    method: OnceLock<Result<Method, Fault>>,
}

impl Sandbox {
    /// `hidden` paths, and the user's home, stay out of reach even when they lie inside an
    /// exposed directory.
    pub fn new(confinement: Confinement, hidden: Vec<PathBuf>) -> Self {
        // System accounts have homes such as /usr/sbin, which are not theirs to hide.
        let home = std::env::home_dir().filter(|home| !is_system_path(home));
        let hidden = hidden.into_iter().chain(home).filter_map(|path| path.canonicalize().ok()).collect();
        let method = match confinement {
            Confinement::On => OnceLock::new(),
            Confinement::Off => OnceLock::from(Ok(Method::Unconfined)),
        };
        Self(Arc::new(Shared { hidden, method }))
    }

    /// A worker's own cells, which start when first used.
    pub fn cells(&self) -> Cells {
        Cells::new(self.clone())
    }

    /// The means of confinement, opening a cell to find out if none has been opened yet.
    pub fn method(&self) -> Result<Method, Fault> {
        match self.0.method.get() {
            Some(method) => method.clone(),
            None => self.open(Kind::default()).map(|cell| cell.method),
        }
    }

    /// Why no cell can start, if that has been found.
    pub fn refusal(&self) -> Option<Fault> {
        self.0.method.get()?.clone().err()
    }

    fn open(&self, kind: Kind) -> Result<Cell, Fault> {
        let open = |method| Cell::open(method, &kind, &self.0.hidden);
        if let Some(method) = self.0.method.get() {
            return open(method.clone()?);
        }
        let opened = open(Method::Namespaces).or_else(|first| {
            open(Method::Landlock(confine::landlock::version())).map_err(|second| {
                Fault(format!(
                    "student code cannot be confined here, so nothing was run\n  \
                     with namespaces: {first}\n  with Landlock: {second}\n\
                     `runtests doctor` says how to fix this; --no-sandbox runs the code with all of your own access"
                ))
            })
        });
        self.0.method.get_or_init(|| opened.as_ref().map(|cell| cell.method).map_err(Fault::clone));
        opened
    }
}
