//! The report for a terminal.

use std::io;

use termcolor::{Color, ColorSpec, WriteColor};
use unicode_width::UnicodeWidthStr;

use super::detail::{Explainer, Told, Tone};
use super::wording::{self, out_of, title};
use super::{Audience, Options, Rerun, harmless, shell_word};
use crate::judge::clip;
use crate::record::{Record, Status, TestRecord};

/// The column at which marks end.
const WIDTH: usize = 64;
/// How many notes are shown from tests that are not themselves listed, and how much of a note.
const STRAY_NOTES: usize = 10;
const NOTE_BYTES: usize = 2000;

pub fn write(record: &Record, options: &Options, out: &mut dyn WriteColor) -> io::Result<()> {
    if options.verbosity > 0 {
        record.notes.iter().try_for_each(|text| note(text, out))?;
        questions(record, options, out)?;
        writeln!(out)?;
    }
    let total = wording::total(record);
    match options.verbosity {
        0 => writeln!(out, "Total {total}")?,
        _ => paint(out, ColorSpec::new().set_bold(true), &row("Total", &total))?,
    }
    wording::remarks(record).try_for_each(|remark| paint(out, &color(Color::Yellow), &remark))
}

fn questions(record: &Record, options: &Options, out: &mut dyn WriteColor) -> io::Result<()> {
    let (mut explainer, mut told) = (Explainer::new(options.verbosity), Told::default());
    let listed = |test: &&TestRecord| options.verbosity >= 2 || test.status != Status::Passed;
    for (question, tests) in wording::by_question(record) {
        let marks = wording::question_marks(question, tests);
        paint(
            out,
            ColorSpec::new().set_bold(true),
            &row(&title(&question.id, "  ", &question.desc), &marks),
        )?;
        for test in tests.iter().filter(listed) {
            heading(test, wording::own_desc(test, question), out)?;
            let same = told.before(test);
            if let Some(why) = wording::unmarked(test.status).filter(|_| same.is_none()) {
                paint(out, &style(Tone::Aside), &format!("      {why}"))?;
            }
            for line in explainer.explain(test, same) {
                paint(out, &style(line.tone), format!("      {}", line.text).trim_end())?;
            }
            let worth_repeating = !matches!(test.status, Status::Passed | Status::Skipped | Status::Deferred);
            let wanted = worth_repeating && same.is_none() && options.audience == Audience::Staff;
            if let Some(rerun) = options.rerun.filter(|_| wanted) {
                paint(out, &style(Tone::Aside), &format!("      again: {}", command(rerun, &test.id)))?;
            }
        }
    }
    let stray = record.tests.iter().filter(|test| !listed(test)).flat_map(|test| explainer.fresh_notes(test));
    stray.take(STRAY_NOTES).try_for_each(|text| note(text, out))
}

fn heading(test: &TestRecord, desc: &str, out: &mut dyn WriteColor) -> io::Result<()> {
    let hue = match test.status {
        Status::Passed => Color::Green,
        Status::Failed | Status::Error => Color::Red,
        _ => Color::Yellow,
    };
    let left = format!("  {} {}", wording::symbol(test.status), title(&test.id, "  ", desc));
    paint(out, &color(hue), &row(&left, &out_of(test.earned.as_ref(), &test.value)))
}

/// The command that runs just the test `id`.
fn command(rerun: &Rerun, id: &str) -> String {
    // Only a directory named `in` shows where an assignment starts, when given a path below it.
    let (path, filter) = if rerun.hierarchy.ends_with("in") {
        (rerun.hierarchy.join(id), None)
    } else {
        (rerun.hierarchy.clone(), Some(format!("--filter={}", globset::escape(id))))
    };
    let words = [path.display().to_string()].into_iter().chain(rerun.arguments.clone()).chain(filter);
    words.fold("runtests".into(), |command, word| format!("{command} {}", shell_word(&word)))
}

fn note(text: &str, out: &mut dyn WriteColor) -> io::Result<()> {
    let text = harmless(&clip(text.trim_end(), NOTE_BYTES)).replace('\n', "\n      ");
    paint(out, &style(Tone::Aside), &format!("note: {text}"))
}

fn row(left: &str, marks: &str) -> String {
    format!("{left}{}{marks}", " ".repeat(WIDTH.saturating_sub(left.width() + marks.len()).max(2)))
}

fn color(color: Color) -> ColorSpec {
    ColorSpec::new().set_fg(Some(color)).clone()
}

fn style(tone: Tone) -> ColorSpec {
    match tone {
        Tone::Plain => ColorSpec::new(),
        Tone::Expected => color(Color::Green),
        Tone::Seen => color(Color::Red),
        Tone::Aside => ColorSpec::new().set_dimmed(true).clone(),
        Tone::Hint => color(Color::Cyan),
    }
}

fn paint(out: &mut dyn WriteColor, style: &ColorSpec, line: &str) -> io::Result<()> {
    out.set_color(style)?;
    out.write_all(line.as_bytes())?;
    out.reset()?;
    writeln!(out)
}
