//! From a file on disk to its text, or its expressions.

use std::char::REPLACEMENT_CHARACTER;
use std::path::Path;
use std::sync::Arc;

use super::{Datum, Place, Problem, Source, Span, read};
use crate::files;

/// The largest file that is read, in MB.
pub const MAX_FILE_MB: u64 = 32;

/// Reads every expression of a file. Only its comments may be in another encoding.
pub fn read_file(path: &Path) -> Result<Vec<Datum>, Problem> {
    let (source, lossy) = decode(path)?;
    let data = read(Arc::new(source))?;
    lossy.then(|| lost_in(&data)).flatten().map_or(Ok(data), Err)
}

/// Reads a file of some other syntax, to the same limit and with the same care for its encoding.
pub fn read_text(path: &Path) -> Result<Source, Problem> {
    let (source, lossy) = decode(path)?;
    match lossy.then(|| source.text.find(REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => Err(lost(Span { source: Arc::new(source), range: at..at })),
        None => Ok(source),
    }
}

/// The text, and whether any of the file's bytes were not text.
fn decode(path: &Path) -> Result<(Source, bool), Problem> {
    let bytes = files::read_within(path, MAX_FILE_MB)
        .map_err(|error| Problem::at(path, format!("cannot read this file: {error}")))?;
    let (text, _, lossy) = encoding_rs::UTF_8.decode(&bytes);
    // A string that spans lines must mean the same whichever system saved the file.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok((Source { path: path.into(), text }, lossy))
}

fn lost_in(data: &[Datum]) -> Option<Problem> {
    data.iter().find_map(|datum| match datum.list() {
        Some(items) => lost_in(items),
        None => datum.span.text().contains(REPLACEMENT_CHARACTER).then(|| lost(datum.span.clone())),
    })
}

/// The encoding is not guessed, since a wrong guess at an expected value would fail right code.
fn lost(span: Span) -> Problem {
    Problem {
        message: "this file's encoding is not UTF-8, so a character here cannot be read".into(),
        place: Place::Span(span),
        help: Some("save it as UTF-8, with plain quotes around text".into()),
    }
}
