//! Hands out work.
//!
//! A worker keeps to one submission and takes its cases in order, so that it builds and loads the
//! code once. Only when no submission is left unopened does it take the far half of what another
//! worker has in hand, which tends to be another question with another build.

use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::marking::{Marking, Task};
use super::{Batch, Runner};
use crate::language::Memo;

/// One stage of one submission.
struct Stage<'a> {
    marking: Arc<Marking<'a>>,
    tasks: Vec<Task>,
    unfinished: std::sync::atomic::AtomicUsize,
}

/// The tasks that one worker has in hand.
type Share<'a> = Option<(Arc<Stage<'a>>, Range<usize>)>;

struct Board<'a> {
    unopened: Range<usize>,
    shares: Vec<Share<'a>>,
    /// Workers that are doing something which may yet give the others work.
    busy: usize,
}

enum Work<'a> {
    Open(usize),
    Run(Arc<Stage<'a>>, usize),
}

pub struct Queue<'a> {
    runner: &'a Runner<'a>,
    batch: &'a dyn Batch,
    board: Mutex<Board<'a>>,
    changed: Condvar,
}

impl<'a> Queue<'a> {
    pub fn new(runner: &'a Runner<'a>, batch: &'a dyn Batch) -> Self {
        let board = Board { unopened: 0..batch.size(), shares: Vec::new(), busy: 0 };
        Self { runner, batch, board: Mutex::new(board), changed: Condvar::new() }
    }

    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works until nothing is left, or the sandbox turns out not to start.
    pub fn work(&self, shared: &Memo) {
        let worker = {
            let mut board = self.board();
            board.shares.push(None);
            board.shares.len() - 1
        };
        let mut cells = self.runner.sandbox.cells();
        if self.batch.size() > 1 {
            cells.keep_runtimes();
        }
        while let Some((work, _busy)) = self.take(worker) {
            match work {
                Work::Open(index) => {
                    if let Some(entry) = self.batch.open(index) {
                        // In a class, each worker has a submission of its own.
                        let sharers = self.runner.jobs.div_ceil(self.batch.size()).max(1);
                        self.advance(Arc::new(Marking::new(index, self.runner.plan, entry, sharers)), worker);
                    }
                }
                Work::Run(stage, task) => {
                    let marking = &stage.marking;
                    for id in &stage.tasks[task] {
                        let results = marking.run(*id, self.runner, shared, &mut cells);
                        if self.runner.sandbox.refusal().is_some() {
                            return;
                        }
                        marking.store(*id, results, |test, result| {
                            self.batch.test_finished(marking.index, test, result)
                        });
                    }
                    if stage.unfinished.fetch_sub(1, std::sync::atomic::Ordering::AcqRel) == 1 {
                        self.advance(marking.clone(), worker);
                    }
                }
            }
        }
    }

    /// Gives `worker` the submission's next stage, or hands in its findings.
    fn advance(&self, marking: Arc<Marking<'a>>, worker: usize) {
        if let Some(tasks) = marking.next_stage() {
            let count = tasks.len();
            self.board().shares[worker] =
                Some((Arc::new(Stage { marking, tasks, unfinished: count.into() }), 0..count));
            self.changed.notify_all();
        } else if self.batch.finished(marking.index, marking.take_findings()).is_break() {
            self.board().unopened = 0..0;
        }
    }

    fn take(&self, worker: usize) -> Option<(Work<'a>, Busy<'_, 'a>)> {
        let mut board = self.board();
        loop {
            if let Some(work) = board.take(worker) {
                board.busy += 1;
                return Some((work, Busy(self)));
            }
            if board.busy == 0 {
                return None;
            }
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// Counts a worker as busy until it is dropped, so that no one waits for a worker that has panicked.
struct Busy<'q, 'a>(&'q Queue<'a>);

impl Drop for Busy<'_, '_> {
    fn drop(&mut self) {
        let mut board = self.0.board();
        board.busy -= 1;
        if board.busy == 0 {
            self.0.changed.notify_all();
        }
    }
}

impl<'a> Board<'a> {
    fn take(&mut self, worker: usize) -> Option<Work<'a>> {
        if self.shares[worker].as_ref().is_none_or(|(_, left)| left.is_empty()) {
            self.shares[worker] = None;
            if let Some(index) = self.unopened.next() {
                return Some(Work::Open(index));
            }
            let (stage, left) = self.shares.iter_mut().flatten().max_by_key(|(_, left)| left.len())?;
            let taken = left.start + left.len() / 2..left.end;
            left.end = taken.start;
            self.shares[worker] = Some((stage.clone(), taken));
        }
        let (stage, left) = self.shares[worker].as_mut()?;
        Some(Work::Run(stage.clone(), left.next()?))
    }
}
