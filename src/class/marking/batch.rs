//! Handing students to the runner one at a time, and saving each as they finish.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::Marking;
use crate::class::hex;
use crate::class::store::Writer;
use crate::class::stored::{self, Stored};
use crate::files::naming;
use crate::record::{Finding, Findings};
use crate::report::{KeptFile, Sheet};
use crate::runner::{Batch, Entry, Runner};
use crate::submission::Submission;

/// A student whose tests are running.
struct Open {
    stored: Stored,
    submission: Submission,
}

/// The class as the runner sees it.
pub struct Class<'a> {
    marking: &'a Marking<'a>,
    pending: &'a [usize],
    runner: &'a Runner<'a>,
    done: &'a (dyn Fn() + Sync),
    open: Mutex<HashMap<usize, Open>>,
    failure: OnceLock<io::Error>,
}

impl<'a> Class<'a> {
    pub fn new(
        marking: &'a Marking<'a>,
        pending: &'a [usize],
        runner: &'a Runner<'a>,
        done: &'a (dyn Fn() + Sync),
    ) -> Self {
        Self { marking, pending, runner, done, open: Mutex::default(), failure: OnceLock::new() }
    }

    /// Why results could not be saved, if they could not.
    pub fn into_failure(self) -> Option<io::Error> {
        self.failure.into_inner()
    }

    /// Reads a student's submission, or saves their results at once if nothing has to run.
    fn begin(&self, index: usize) -> io::Result<Option<Entry>> {
        let Marking { results, handins, plan, writer, .. } = self.marking;
        let (name, handin) = self.marking.student(self.pending[index]);
        let mut stored = results.stored(name)?;
        if !stored.submission.is_empty() {
            // Staff marked what they had, which is the submission before any change that we now find.
            stored.bind(results.hand.of(name));
        }
        let submission = match handins.read(handin, name) {
            Ok(submission) => submission,
            Err(error) => {
                for (index, test) in plan.tests.iter().enumerate() {
                    stored.keep(
                        &test.info.id,
                        self.marking.origin(index, &stored),
                        stored::unreadable(&error),
                    );
                }
                return results.save(name, &mut stored, String::new(), writer).map(|()| None);
            }
        };
        stored.submission = hex(submission.digest());
        let empty = submission.tree.files.is_empty().then(|| "the submission is empty".to_owned());
        let unopened = || submission.tree.files.keys().find_map(|path| crate::submission::why_unopened(path));
        stored.trouble = submission.refusal.clone().or(empty).or_else(unopened);
        let mut findings = self.marking.known(name, &stored);
        let earlier_notes = std::mem::take(&mut stored.notes);
        let any_known = findings.tests.iter().any(|test| test.result.is_some());
        findings.notes =
            submission.notes.iter().cloned().chain(earlier_notes.into_iter().filter(|_| any_known)).collect();

        let open = Open { stored, submission: submission.clone() };
        if findings.tests.iter().all(|test| test.result.is_some()) {
            return self.end(name, open, findings).map(|()| None);
        }
        self.open.lock().expect("no worker panics with the lock").insert(index, open);
        Ok(Some(Entry { submission, findings }))
    }

    fn end(&self, name: &str, Open { mut stored, submission }: Open, findings: Findings) -> io::Result<()> {
        let Marking { results, plan, writer, .. } = self.marking;
        let mut seen = HashSet::new();
        stored.notes = findings.notes.into_iter().filter(|note| seen.insert(note.clone())).collect();
        let mut has_error = false;
        for (index, Finding { info, result, .. }) in findings.tests.into_iter().enumerate() {
            stored.errors.remove(&info.id);
            if let Some(result) = result {
                stored.keep(&info.id, self.marking.origin(index, &stored), result);
            }
            has_error |= stored.errors.contains_key(&info.id);
        }
        stored.sheet = Sheet::make(plan, &submission, &results.record(name, &stored).0, &self.runner.sandbox);
        keep_files(&results.store.root().join(name).join("kept"), &stored.sheet.kept, writer)?;
        let is_settled = !has_error && stored.sheet.problems.is_empty();
        let settled = if is_settled { self.marking.settled(name, &stored.submission) } else { String::new() };
        results.save(name, &mut stored, settled, writer)
    }

    fn fail(&self, error: io::Error) {
        // Only the first failure is told; the others follow from it.
        let _ = self.failure.set(error);
    }
}

/// Makes `folder` hold just the files that the postprocessor kept.
fn keep_files(folder: &Path, kept: &[KeptFile], writer: &Writer) -> io::Result<()> {
    let paths: Vec<PathBuf> = kept.iter().map(|file| folder.join(&file.name)).collect();
    for old in folder.read_dir().into_iter().flatten().flatten().filter(|old| !paths.contains(&old.path())) {
        std::fs::remove_file(old.path()).map_err(|error| naming(&old.path(), error))?;
    }
    for (path, file) in paths.iter().zip(kept) {
        std::fs::create_dir_all(folder).map_err(|error| naming(folder, error))?;
        writer.write(path, &file.bytes)?;
    }
    Ok(())
}

impl Batch for Class<'_> {
    fn size(&self) -> usize {
        self.pending.len()
    }

    fn open(&self, index: usize) -> Option<Entry> {
        if self.failure.get().is_some() {
            return None;
        }
        let entry = self.begin(index).map_err(|error| self.fail(error)).ok()?;
        if entry.is_none() {
            (self.done)();
        }
        entry
    }

    fn finished(&self, index: usize, findings: Findings) -> ControlFlow<()> {
        let open = self.open.lock().expect("no worker panics with the lock").remove(&index);
        let name = self.marking.student(self.pending[index]).0;
        if let Some(Err(error)) = open.map(|open| self.end(name, open, findings)) {
            self.fail(error);
        }
        (self.done)();
        if self.failure.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
