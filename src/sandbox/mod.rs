//! The only place that starts untrusted code.

pub mod job;

use std::path::PathBuf;
use std::sync::Arc;

pub use job::*;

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
pub struct Sandbox;

impl Sandbox {
    /// `hidden` paths stay out of reach even when they lie inside an exposed directory.
    pub fn new(_confinement: Confinement, _hidden: Vec<PathBuf>) -> Self {
        Self
    }

    /// A worker's own cells, which start when first used.
    pub fn cells(&self) -> Cells {
        Cells
    }
}

/// One worker's sandboxes. It runs one job at a time.
#[derive(Debug)]
pub struct Cells;

impl Cells {
    /// Runs a job, first starting any servers that it comes from.
    pub fn run(&mut self, _job: &Job) -> Result<Outcome, Fault> {
        todo!()
    }

    /// Starts a server unless it is running, and returns the outcome of its start, which ends in
    /// [`Ending::Ready`] if it is up.
    pub fn start(&mut self, _server: &Arc<Server>) -> Result<Arc<Outcome>, Fault> {
        todo!()
    }

    /// Ends a server, if it is running, so that the next job from it finds it fresh.
    pub fn stop(&mut self, _server: &Arc<Server>) {
        todo!()
    }
}
