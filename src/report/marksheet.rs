//! BitterSuite's marksheet.

use std::collections::HashSet;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::detail::{self, Line, Told, Tone};
use super::wording::{self, out_of};
use super::{Sheet, harmless, harmless_line};
use crate::judge::{clip, mismatch};
use crate::mark::{self, Exact};
use crate::record::{CaseResult, Record, Status, TestRecord};

const WIDTH: usize = 78;
const INDENT: &str = "    ";
/// The width of each side of a difference.
const COLUMN: usize = 35;
/// How much of a message is shown.
const MESSAGE_BYTES: usize = 4000;

/// `whole` is the record that `seen` was cut from, since staff's `mark-scheme` may name any mark.
pub fn write(seen: &Record, whole: &Record, sheet: Option<&Sheet>, out: &mut dyn Write) -> io::Result<()> {
    let none = Sheet::default();
    let sheet = sheet.unwrap_or(&none);
    if let Some(scheme) = &sheet.scheme {
        writeln!(out, "{}\n", scheme.text_for(whole).trim_end())?;
    }
    writeln!(out, "{}   Total Mark\n", settled(&seen.earned, &seen.possible, &whole.tests))?;
    if sheet.by_question != Some(false) {
        let listed: HashSet<_> = seen.questions.iter().map(|question| &question.id).collect();
        for (question, tests) in
            wording::by_question(whole).filter(|(question, _)| listed.contains(&question.id))
        {
            let marks = settled(&question.earned, &question.possible, tests);
            writeln!(out, " ** Question {}: {marks}", harmless_line(&question.id))?;
        }
        writeln!(out)?;
    }
    let mut explainer = detail::Explainer::new(1);
    let notes = seen.tests.iter().flat_map(|test| explainer.fresh_notes(test)).take(20);
    let notes = seen.notes.iter().map(String::as_str).chain(notes).map(|note| format!("Note: {note}"));
    for remark in wording::remarks(seen).chain(notes) {
        writeln!(out, "{}\n", paragraph(&clip(&remark, MESSAGE_BYTES)))?;
    }
    let mut told = Told::default();
    for test in &seen.tests {
        entry(test, told.before(test), out)?;
    }
    for file in &sheet.printed {
        writeln!(out, "\n{}", defused(&format!("===== {} =====", harmless_line(&file.name))))?;
        for line in file.text.lines() {
            writeln!(out, "{}", defused(format!("{INDENT}{}", harmless(line)).trim_end()))?;
        }
    }
    Ok(())
}

/// The marks of `tests`, for a line that scripts copy into a gradebook. They get no number where our
/// fault has lowered it, or where nothing has been marked.
fn settled(earned: &Exact, possible: &Exact, tests: &[TestRecord]) -> String {
    let known = tests.iter().all(|test| test.status != Status::Error)
        && tests.iter().any(|test| test.earned.is_some());
    out_of(known.then_some(earned), possible)
}

/// `Question Q, Test T`.
fn place(test: &TestRecord) -> String {
    let name = test.id.split_once('/').map_or(test.id.as_str(), |(_, below)| below);
    harmless_line(&format!("Question {}, Test {}", test.question(), name.replace('/', "_"))).into_owned()
}

fn entry(test: &TestRecord, same: Option<&TestRecord>, out: &mut dyn Write) -> io::Result<()> {
    let verdict = match test.status {
        Status::Passed => "Passed",
        Status::Deferred => "DEFERRED",
        Status::Error => "ERROR",
        _ => "FAILED",
    };
    let desc = if test.desc.is_empty() { String::new() } else { format!("{}: ", test.desc) };
    let mut text = format!("({}, {} marks): {desc}{verdict}", place(test), mark::show(&test.value));
    let telling = test.cases.iter().filter(|_| !test.hand_marked).find(|case| match test.status {
        Status::Error | Status::Deferred => case.status == test.status,
        _ => case.status.is_marked() && case.status != Status::Passed,
    });
    let message = match same {
        Some(first) => format!("the same problem as {}", place(first)),
        None => telling.and_then(|case| value_first(test, case)).unwrap_or_else(|| test.message.clone()),
    };
    if !message.is_empty() {
        text += &format!("; {}", clip(message.trim_end(), MESSAGE_BYTES));
    }
    if test.status == Status::Partial {
        text += &format!("\nEarned {}.", out_of(test.earned.as_ref(), &test.value));
    }
    if let Some(case) = telling.filter(|case| case.status == Status::Deferred && !case.stdout.is_empty()) {
        text += &format!("\nIt printed:\n{}", case.stdout.trim_end());
    }
    writeln!(out, "{}", paragraph(&text))?;
    if let Some(diff) = telling.and_then(|case| case.diff.as_deref()) {
        side_by_side(&detail::diff_lines(diff), out)?;
    }
    test.hint.iter().try_for_each(|hint| writeln!(out, "{INDENT}{}", paragraph(&format!("Hint: {hint}"))))
}

/// A wrong value as BitterSuite words it, `expected E, saw R`, with the call after it.
fn value_first(test: &TestRecord, case: &CaseResult) -> Option<String> {
    let (expected, actual, rest) = detail::wrong_value(case).filter(|_| case.message == test.message)?;
    let call = clip(case.call.as_deref()?, 400);
    Some(format!("{}\nin {call}\n{rest}", mismatch(None, expected, actual).message))
}

/// Wrapped with a hanging indent, so that only our own words start a line.
fn paragraph(text: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent(INDENT)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    defused(&textwrap::fill(&harmless(&text.replace("\r\n", "\n")), options))
}

/// Staff's scripts search a marksheet for its totals, so no other text may look like one.
fn defused(text: &str) -> String {
    text.replace("** Question", "**  Question").replace("  Total Mark", "  Total  Mark")
}

fn side_by_side(lines: &[Line], out: &mut dyn Write) -> io::Result<()> {
    let mut row = |left: &str, sign: char, right: &str| {
        let [left, right] = [left, right].map(|side| fold(side, COLUMN));
        (0..left.len().max(right.len())).try_for_each(|at| {
            let [left, right] = [&left, &right].map(|side| side.get(at).copied().unwrap_or_default());
            let gap = " ".repeat(COLUMN.saturating_sub(left.width()));
            writeln!(out, "{}", defused(format!("{INDENT}{left}{gap} {sign} {right}").trim_end()))
        })
    };
    row("Expected", ' ', "Saw")?;
    let changed = |line: &Line| matches!(line.tone, Tone::Expected | Tone::Seen);
    for run in lines.chunk_by(|a, b| changed(a) && changed(b)) {
        let side = |tone| run.iter().filter(move |line| line.tone == tone).map(|line| line.text.as_str());
        let (mut wanted, mut seen) = (side(Tone::Expected), side(Tone::Seen));
        match run[0].tone {
            Tone::Plain => row(&run[0].text, ' ', &run[0].text)?,
            Tone::Aside => row(&format!("[{}]", run[0].text), ' ', "")?,
            _ => loop {
                match (wanted.next(), seen.next()) {
                    (Some(left), Some(right)) => row(left, '|', right)?,
                    (Some(left), None) => row(left, '<', "")?,
                    (None, Some(right)) => row("", '>', right)?,
                    (None, None) => break,
                }
            },
        }
    }
    Ok(())
}

/// `line` in pieces of at most `width` columns, with every space kept.
pub(super) fn fold(line: &str, width: usize) -> Vec<&str> {
    let mut word = textwrap::core::Word::from("");
    word.word = line;
    let pieces: Vec<_> = word.break_apart(width).map(|piece| piece.word).collect();
    if pieces.is_empty() { vec![""] } else { pieces }
}
