//! TAP version 14: a point for each test, with its marks in a YAML block.

use std::io::{self, Write};

use serde_json::json;

use super::wording::{self, name_of, title};
use super::{detail, harmless, harmless_line};
use crate::mark;
use crate::record::{Record, Status};

pub fn write(record: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "TAP version 14\n1..{}", record.tests.len())?;
    for (index, test) in record.tests.iter().enumerate() {
        let (verdict, directive) = match test.status {
            Status::Passed => ("ok", ""),
            Status::Skipped => ("not ok", " # SKIP a prerequisite did not earn full marks"),
            Status::Deferred => ("not ok", " # TODO a person will mark this"),
            _ => ("not ok", ""),
        };
        let name = title(&test.id, ": ", &test.desc).replace('\\', r"\\").replace('#', r"\#");
        writeln!(out, "{verdict} {} - {name}{directive}\n  ---", index + 1)?;
        writeln!(out, "  status: {}", name_of(test.status))?;
        if let Some(earned) = &test.earned {
            writeln!(out, "  earned: {}", mark::to_f64(earned))?;
        }
        writeln!(out, "  possible: {}", mark::to_f64(&test.value))?;
        let texts = [
            ("reason", name_of(test.reason)),
            ("message", harmless(test.message.lines().next().unwrap_or_default()).into_owned()),
            ("detail", detail::plain(test, verbosity)),
        ];
        // A JSON string is a YAML string on one line, so nothing in it can end the block.
        for (key, text) in texts.iter().filter(|(_, text)| !text.is_empty()) {
            writeln!(out, "  {key}: {}", json!(text))?;
        }
        writeln!(out, "  ...")?;
    }
    writeln!(out, "# Total {}", wording::total(record))?;
    record.notes.iter().try_for_each(|note| writeln!(out, "# Note: {}", harmless_line(note)))?;
    wording::remarks(record).try_for_each(|remark| writeln!(out, "# {remark}"))
}
