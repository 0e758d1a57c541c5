//! What is said about a test, as lines that each format presents in its own way.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::harmless::{Contrast, harmless};
use super::wording::counted;
use crate::judge::{clip, focus, mismatch};
use crate::record::{CaseResult, Reason, Status, TestRecord};

/// The verbosity from which every case is shown, with all that it printed.
const EVERYTHING: u8 = 3;
/// Below that, how many cases of a test are shown, and how much of each text.
const CASES: usize = 3;
const MESSAGE_LINES: usize = 30;
const QUOTED_LINES: usize = 8;
const LINE_BYTES: usize = 400;
const VALUE_BYTES: usize = 200;

/// What a line is, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Plain,
    Expected,
    Seen,
    Aside,
    Hint,
}

/// One line, already harmless.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub tone: Tone,
    pub text: String,
}

/// The faults that have been told, since one of them often fails every test.
#[derive(Default)]
pub struct Told<'a>(HashMap<&'a str, &'a TestRecord>);

impl<'a> Told<'a> {
    /// The earlier test that had this one's fault, if there was one.
    pub fn before(&mut self, test: &'a TestRecord) -> Option<&'a TestRecord> {
        use Reason::{CompileError, MissingFile, MissingFunction, Suite, System};
        let shared =
            matches!(test.reason, Some(CompileError | MissingFile | MissingFunction | Suite | System));
        if !shared || test.hand_marked || test.cases.iter().any(|case| case.message != test.message) {
            return None;
        }
        Some(*self.0.entry(&test.message).or_insert(test)).filter(|first| first.id != test.id)
    }
}

/// Explains tests, saying each note once.
pub struct Explainer<'a> {
    verbosity: u8,
    noted: HashSet<&'a str>,
    lines: Vec<Line>,
    indent: &'static str,
}

/// All that there is to say of one test, as plain text.
pub fn plain(test: &TestRecord, verbosity: u8) -> String {
    let lines = Explainer::new(verbosity).explain(test, None);
    lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// For a case that is a wrong value: the expected, the seen, and the rest of its message.
pub fn wrong_value(case: &CaseResult) -> Option<(&str, &str, &str)> {
    let (expected, actual) = (case.expected.as_deref()?, case.actual.as_deref()?);
    let usual = mismatch(case.call.as_deref(), expected, actual).message;
    Some((expected, actual, case.message.strip_prefix(&usual)?.trim_start_matches([' ', '\n', ';', ','])))
}

/// The lines of a case's diff, with whatever tells them apart made visible.
pub fn diff_lines(diff: &str) -> Vec<Line> {
    let side = |sign| diff.split('\n').filter_map(move |line| line.strip_prefix(sign));
    let contrast = Contrast::between(side('-'), side('+'));
    let line = |line: &str| {
        let (tone, text) = match line.split_at_checked(1)? {
            ("-", rest) => (Tone::Expected, contrast.show(rest)),
            ("+", rest) => (Tone::Seen, contrast.show(rest)),
            ("@", rest) => (Tone::Aside, harmless(rest.trim_start()).into_owned()),
            (_, rest) => (Tone::Plain, Contrast::default().show(rest)),
        };
        Some(Line { tone, text })
    };
    diff.split('\n').filter_map(line).collect()
}

impl<'a> Explainer<'a> {
    pub fn new(verbosity: u8) -> Self {
        Self { verbosity, noted: HashSet::new(), lines: Vec::new(), indent: "" }
    }

    /// The notes of `test`'s cases that have not been said yet.
    pub fn fresh_notes(&mut self, test: &'a TestRecord) -> Vec<&'a str> {
        let notes = test.cases.iter().flat_map(|case| &case.notes).map(String::as_str);
        notes.filter(|note| self.noted.insert(note)).collect()
    }

    /// What happened in `test`, or a pointer to the test that had the `same` fault.
    pub fn explain(&mut self, test: &'a TestRecord, same: Option<&TestRecord>) -> Vec<Line> {
        if let Some(first) = same {
            self.say(Tone::Aside, &format!("the same problem as {}", first.id));
        } else if test.hand_marked {
            self.say(Tone::Plain, format!("marked by hand: {}", test.message).trim_end_matches([':', ' ']));
        } else if test.cases.is_empty() {
            self.say(Tone::Plain, &test.message);
        }
        if same.is_none() && (!test.hand_marked || self.verbosity >= EVERYTHING) {
            self.cases(test);
        }
        let notes = self.fresh_notes(test);
        for note in notes.iter().take(self.at_most(QUOTED_LINES)) {
            self.say(Tone::Aside, &format!("note: {note}"));
        }
        if let Some(hint) = &test.hint {
            self.say(Tone::Hint, &format!("hint: {hint}"));
        }
        std::mem::take(&mut self.lines)
    }

    fn at_most(&self, usual: usize) -> usize {
        if self.verbosity >= EVERYTHING { usize::MAX } else { usual }
    }

    fn cases(&mut self, test: &TestRecord) {
        let everything = self.verbosity >= EVERYTHING;
        let stopped_alike = test.cases.iter().all(|case| {
            let ran = case.diff.is_some()
                || [&case.input, &case.stdout, &case.stderr].iter().any(|t| !t.is_empty());
            case.status != Status::Passed && case.message == test.message && !ran
        });
        if let Some(only) = test.cases.first().filter(|_| stopped_alike || test.cases.len() == 1) {
            return self.case(only);
        }
        let mut shown: Vec<_> =
            test.cases.iter().filter(|case| everything || case.status != Status::Passed).collect();
        // An error is why the test has no mark, so it must not be among those left out.
        shown.sort_by_key(|case| !everything && case.status != Status::Error);
        let limit = self.at_most(CASES);
        for case in shown.iter().take(limit) {
            let passed = if case.status == Status::Passed { ": passed" } else { "" };
            self.say(Tone::Aside, &format!("case {}{passed}", case.name));
            self.indent = "  ";
            self.case(case);
            self.indent = "";
        }
        if shown.len() > limit {
            self.say(
                Tone::Aside,
                &format!("and {} that did not pass", counted(shown.len() - limit, "more case")),
            );
        }
    }

    fn case(&mut self, case: &CaseResult) {
        let (everything, passed) = (self.verbosity >= EVERYTHING, case.status == Status::Passed);
        let value = wrong_value(case);
        if everything || !passed {
            let named = |call: &str| value.is_none() && case.message.contains(&*clip(call, VALUE_BYTES));
            self.say(Tone::Plain, case.call.as_deref().filter(|call| !named(call)).unwrap_or_default());
        }
        if let Some((expected, actual, _)) = value {
            let [expected, actual] = focus([expected.as_bytes(), actual.as_bytes()], VALUE_BYTES);
            let contrast = Contrast::between([&*expected], [&*actual]);
            self.push(Tone::Expected, format!("expected  {}", contrast.show(&expected)));
            self.push(Tone::Seen, format!("saw       {}", contrast.show(&actual)));
        }
        self.say(Tone::Plain, value.map_or(&case.message, |(_, _, rest)| rest));
        for Line { tone, text } in diff_lines(case.diff.as_deref().unwrap_or_default()) {
            let sign = match tone {
                Tone::Expected => '-',
                Tone::Seen => '+',
                Tone::Aside => '@',
                _ => ' ',
            };
            self.push(tone, format!("{sign} {text}"));
        }
        if everything || !passed {
            self.quote("input", &case.input);
        }
        if everything || case.status == Status::Deferred {
            self.quote("stdout", &case.stdout);
        }
        if (everything || !passed) && !case.message.contains(case.stderr.trim()) {
            self.quote("stderr", &case.stderr);
        }
        if everything {
            self.push(Tone::Aside, format!("time: {:.3} s", case.seconds));
        }
    }

    fn push(&mut self, tone: Tone, text: String) {
        self.lines.push(Line { tone, text: format!("{}{}", self.indent, text.trim_end()) });
    }

    fn say(&mut self, tone: Tone, text: &str) {
        self.block(tone, "", text, MESSAGE_LINES);
    }

    /// Something that the program read or wrote, behind a bar so that it cannot pass for our words.
    fn quote(&mut self, label: &str, text: &str) {
        if !text.is_empty() {
            self.push(Tone::Aside, format!("{label}:"));
            self.block(Tone::Plain, "| ", text, QUOTED_LINES);
        }
    }

    /// Too long a text loses its middle: a compiler says most at the start, and a traceback at the end.
    fn block(&mut self, tone: Tone, prefix: &str, text: &str, usual_lines: usize) {
        let lines: Vec<_> = text.trim_end().lines().collect();
        let limit = self.at_most(usual_lines);
        let left_out =
            if lines.len().saturating_sub(1) > limit { limit / 2..lines.len() - limit / 2 } else { 0..0 };
        for (at, line) in lines.iter().enumerate() {
            if !left_out.contains(&at) {
                self.push(tone, format!("{prefix}{}", harmless(&clip(line, self.at_most(LINE_BYTES)))));
            } else if at == left_out.start {
                self.push(Tone::Aside, format!("[... {} lines left out ...]", left_out.len()));
            }
        }
    }
}
