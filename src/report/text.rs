//! The report for a terminal.

use std::io;

use termcolor::WriteColor;

use super::Options;
use crate::mark;
use crate::record::Record;

pub fn write(record: &Record, _options: &Options, out: &mut dyn WriteColor) -> io::Result<()> {
    for test in record.tests.iter().filter(|test| test.reason.is_some()) {
        writeln!(out, "{}: {}", super::harmless::visible(&test.id), super::harmless(&test.message))?;
    }
    writeln!(out, "Total {}/{}", mark::show(&record.earned), mark::show(&record.possible))
}
