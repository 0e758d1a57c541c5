//! The text of the files that DrRacket saves in its WXME format, which only Racket can read.

use std::path::Path;
use std::sync::Arc;

use crate::files::{File, Tree};
use crate::language::{Attempt, Memo, Part, Run, WXME, wxme_text};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::suite::Plan;

/// Each file costs a start of Racket, so one marksheet reads no more than this.
const MAX_FILES: usize = 20;

/// Reads the files of one marksheet, with the suite's own Racket.
pub struct Unpacker<'a> {
    plan: &'a Plan,
    sandbox: &'a Sandbox,
    shared: Memo,
    left: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(plan: &'a Plan, sandbox: &'a Sandbox) -> Self {
        Self { plan, sandbox, shared: Memo::default(), left: MAX_FILES }
    }

    /// What to print for `file`.
    pub fn readable(&mut self, file: &File) -> File {
        if !file.bytes.starts_with(WXME.as_bytes()) {
            return file.clone();
        }
        File::new(self.text(file).unwrap_or_else(|| "[saved in WXME format: open it in DrRacket]".into()))
    }

    fn text(&mut self, file: &File) -> Option<String> {
        const NAME: &str = "saved.rkt";
        self.left = self.left.checked_sub(1)?;
        let in_racket =
            self.plan.tests.iter().find(|test| {
                test.language.as_ref().is_some_and(|language| language.config().extension == "rkt")
            });
        let test = in_racket.or(self.plan.tests.first())?;
        let mut state = test.state.clone();
        state.settings_mut().loadcode.clear();
        state.settings_mut().toolchain.take_if(|_| in_racket.is_none());
        let tree = Arc::new(Tree::from_iter([(NAME, file.clone())]));
        let mut run = Run {
            state: &state,
            case: test.cases.first()?,
            attempt: &Attempt::new(Submission { tree, ..Submission::default() }),
            shared: &self.shared,
            cells: &mut self.sandbox.cells(),
            keep_output: false,
            part: Part::WHOLE,
        };
        wxme_text(&mut run, Path::new(NAME))
    }
}
