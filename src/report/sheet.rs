//! What a marksheet shows besides marks, gathered while the assignment is at hand.

use serde::{Deserialize, Serialize};

use super::marksheet::fold;
use super::postprocess;
use super::scheme::Scheme;
use super::wxme::Unpacker;
use crate::files;
use crate::judge::clip;
use crate::record::Record;
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::suite::Plan;

/// The most that a marksheet shows of one file, and of all of them together.
const FILE_BYTES: usize = 256 << 10;
const ALL_BYTES: usize = 2 << 20;
/// The width at which `-f` folds, which with the indent fills a marksheet's line.
const FOLD: usize = 74;

/// What a marksheet shows besides marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    pub(super) scheme: Option<Scheme>,
    pub(super) by_question: Option<bool>,
    pub(super) printed: Vec<PrintedFile>,
    #[serde(skip)]
    printed_bytes: usize,
    /// The files that `keepFile` saved, to be written beside the student's results.
    #[serde(skip)]
    pub kept: Vec<KeptFile>,
    /// What went wrong in making it. Each is the suite's fault, and changes no mark.
    pub problems: Vec<String>,
}

/// A file that `computeMarks-postprocess` kept.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptFile {
    /// One plain file name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A file as it appears at the end of a marksheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PrintedFile {
    pub name: String,
    pub text: String,
}

/// How much of a file is printed, and how.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    pub max_lines: Option<usize>,
    pub fold: bool,
}

impl Sheet {
    /// Expands the `mark-scheme` and runs each `computeMarks-postprocess` for one marked submission.
    pub fn make(plan: &Plan, submission: &Submission, record: &Record, sandbox: &Sandbox) -> Self {
        let config = &plan.assignment.config;
        let mut sheet = Self { by_question: config.print_by_question, ..Self::default() };
        sheet.scheme = Scheme::read(&plan.assignment, record, &mut sheet.problems);
        let mut unpacker = Unpacker::new(plan, sandbox);
        for script in postprocess::scripts(plan) {
            if let Err(problem) =
                postprocess::run(&script, plan, submission, record, sandbox, &mut unpacker, &mut sheet)
            {
                sheet.problems.push(format!("{}: {problem}", script.display()));
            }
        }
        for (path, file) in submission.tree.files.iter().filter(|_| config.print_submit_files) {
            sheet.print(&path.to_string_lossy(), &unpacker.readable(file).bytes, Layout::default());
        }
        sheet
    }

    pub(super) fn print(&mut self, name: &str, bytes: &[u8], layout: Layout) {
        let room = FILE_BYTES.min(ALL_BYTES.saturating_sub(self.printed_bytes));
        // Four bytes hold any character, so this much still shows that the text goes on.
        let content = files::decode(&bytes[..bytes.len().min(4 * (room + 1))]);
        let text = if content.contains('\0') {
            format!("[not text: {} bytes]", bytes.len())
        } else {
            laid_out(&content, room, layout)
        };
        self.printed_bytes += text.len();
        self.printed.push(PrintedFile { name: name.into(), text });
    }
}

fn laid_out(content: &str, room: usize, layout: Layout) -> String {
    let kept = clip(content, room);
    let mut lines = kept.lines();
    let wanted = lines.by_ref().take(layout.max_lines.unwrap_or(usize::MAX));
    let mut shown: Vec<_> =
        wanted.flat_map(|line| if layout.fold { fold(line, FOLD) } else { vec![line] }).collect();
    if lines.next().is_some() || content.len() > room {
        shown.push("[the rest is not shown]");
    }
    shown.join("\n")
}
