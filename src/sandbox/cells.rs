//! One worker's cells: choosing one for a job, and keeping its servers up.

use std::sync::Arc;

use super::Sandbox;
use super::cell::{Cell, Kind};
use super::job::{Ending, Fault, Job, Outcome, Server, Start};

/// Enough for a suite that mixes several toolchains or language levels with a checker.
const MAX_CELLS: usize = 10;

/// How many runtimes may have a cell each. One can hold hundreds of MB, so any others take turns in one.
const MAX_KEPT_RUNTIMES: usize = 4;

/// One worker's sandboxes. It runs one job at a time.
#[derive(Debug)]
pub struct Cells {
    sandbox: Sandbox,
    /// Most recently used last.
    open: Vec<Cell>,
    /// The address of each runtime's job that has a cell of its own, if any may.
    kept: Option<Vec<usize>>,
}

impl Cells {
    pub(super) fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, open: Vec::new(), kept: None }
    }

    /// Gives each [lasting](Job::lasting) server a cell of its own, so that a suite which uses several
    /// starts each only once. For a single submission that would only take memory.
    pub fn keep_runtimes(&mut self) {
        self.kept.get_or_insert_default();
    }

    /// Runs a job, first starting any servers that it comes from.
    pub fn run(&mut self, job: &Job) -> Result<Outcome, Fault> {
        self.run_twice_if_killed(job, false)
    }

    /// Starts a server unless it is running, and returns the outcome of its start, which ends in
    /// [`Ending::Ready`] if it is up.
    pub fn start(&mut self, server: &Arc<Server>) -> Result<Arc<Outcome>, Fault> {
        let mut running = self.open.iter().filter(|cell| !cell.spoiled).flat_map(|cell| &cell.servers);
        if let Some((_, outcome)) = running.find(|(other, _)| Arc::ptr_eq(other, server)) {
            return Ok(outcome.clone());
        }
        let outcome = Arc::new(self.run_twice_if_killed(&server.0, true)?);
        if let (Ending::Ready, Some(cell)) = (&outcome.ending, self.open.last_mut()) {
            cell.servers.push((server.clone(), outcome.clone()));
        }
        Ok(outcome)
    }

    /// Ends a server, if it is running, so that the next job from it finds it fresh.
    pub fn stop(&mut self, server: &Arc<Server>) {
        for cell in &mut self.open {
            if let Some(depth) = cell.servers.iter().position(|(other, _)| Arc::ptr_eq(other, server)) {
                cell.servers.truncate(depth);
            }
        }
    }

    /// A lost keeper, a lost server or a SIGKILL that we did not send may be the machine's doing.
    /// If it happens again, it is the job's.
    fn run_twice_if_killed(&mut self, job: &Job, stays: bool) -> Result<Outcome, Fault> {
        let killed = Ending::Signalled(libc::SIGKILL);
        match self.run_once(job, stays) {
            Ok(Some(outcome)) if outcome.ending != killed => Ok(outcome),
            _ => Ok(self.run_once(job, stays)?.unwrap_or_else(|| Outcome::silent(killed, job.limits))),
        }
    }

    fn run_once(&mut self, job: &Job, stays: bool) -> Result<Option<Outcome>, Fault> {
        let (mut first, mut depth) = (job, 0);
        while let Start::Fork(server) | Start::Ask(server) = &first.start {
            (first, depth) = (&server.0, depth + 1);
        }
        if let Start::Fork(server) | Start::Ask(server) = &job.start {
            let started = self.start(server)?;
            match &started.ending {
                Ending::Ready => {}
                ending if depth == 1 => {
                    return Err(Fault(format!("a language's runtime did not start: {ending:?}")));
                }
                _ => return Ok(Some(Outcome::clone(&started))),
            }
        }
        let warm = stays || depth > 0;
        let reserved_for = (warm && first.lasting).then(|| self.place_of(first));
        let cell =
            self.cell(Kind { exposed: first.exposed.clone(), owner: first.owner, warm, reserved_for })?;
        if cell.servers.len() < depth {
            return Ok(None);
        }
        cell.run(job, depth, stays).map_err(|error| Fault(format!("the sandbox failed: {error}")))
    }

    /// A number for each runtime that is kept, and one more for all the rest.
    fn place_of(&mut self, runtime: &Job) -> usize {
        let Some(kept) = &mut self.kept else { return MAX_KEPT_RUNTIMES };
        let address = std::ptr::from_ref(runtime).addr();
        if !kept.contains(&address) && kept.len() < MAX_KEPT_RUNTIMES {
            kept.push(address);
        }
        kept.iter().position(|other| *other == address).unwrap_or(MAX_KEPT_RUNTIMES)
    }

    fn cell(&mut self, kind: Kind) -> Result<&mut Cell, Fault> {
        self.open.retain(|cell| !cell.spoiled);
        let cell = match self.open.iter().position(|cell| cell.kind == kind) {
            Some(index) => self.open.remove(index),
            None => self.sandbox.open(kind)?,
        };
        if self.open.len() == MAX_CELLS {
            self.open.remove(0);
        }
        Ok(self.open.push_mut(cell))
    }
}
