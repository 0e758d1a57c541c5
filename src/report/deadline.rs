//! `--deadline`: keeps a valid result at hand while tests run, for platforms that stop us at a fixed time.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::record::{Findings, Reason, Record, TestResult};

/// The least time between two saves.
const PAUSE: Duration = Duration::from_millis(250);

/// When the command must have ended.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// When it began.
    pub started: Instant,
    /// How long it has.
    pub allowed: Duration,
}

impl Deadline {
    /// Takes each test's result, by its index in `findings`, and gives `save` the record so far.
    /// It returns none once `results` is closed, or the last record when time is about to run out.
    pub fn watch(
        self,
        mut findings: Findings,
        results: &Receiver<(usize, TestResult)>,
        save: impl Fn(&Record) -> io::Result<()>,
    ) -> Option<Record> {
        let message =
            format!("this test had not finished by the deadline of {} s", self.allowed.as_secs_f64());
        let unfinished = TestResult { reason: Some(Reason::System), message, ..TestResult::default() };
        findings.tests.iter_mut().for_each(|test| test.result = Some(unfinished.clone()));
        let (mut unsaved, mut next_save, mut cost) = (true, Duration::ZERO, Duration::ZERO);
        loop {
            // The margin is for writing the last report and exiting, on a machine that is busy.
            let end = self.allowed.saturating_sub((self.allowed / 10).min(Duration::from_secs(2)) + 3 * cost);
            let now = self.started.elapsed();
            if now >= end {
                results.try_iter().for_each(|(index, result)| findings.tests[index].result = Some(result));
                return Some(Record::new(findings));
            }
            if unsaved && now >= next_save {
                // The last write reports its own failure, and this one may have been passing.
                unsaved = save(&Record::new(findings.clone())).is_err();
                cost = self.started.elapsed() - now;
                next_save = now + PAUSE.max(10 * cost);
                continue;
            }
            match results.recv_timeout(if unsaved { end.min(next_save) } else { end } - now) {
                Ok((index, result)) => (findings.tests[index].result, unsaved) = (Some(result), true),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }
}
