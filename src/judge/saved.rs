//! Staff's input and expected files, which give the same marks on whatever system they were saved.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use super::units::unix_lines;
use crate::files;
use crate::options::{CompareMode, Settings};

/// Reads a case's standard input. A carriage return would stay on each line that a program reads,
/// so text loses them, unless `(compare exact)` says that the test is about bytes.
pub fn input(path: &Path, settings: &Settings) -> io::Result<Vec<u8>> {
    let bytes = files::read_staff_data(path)?;
    let converted = (settings.compare.mode != CompareMode::Exact).then(|| with_unix_lines(&bytes)).flatten();
    Ok(converted.unwrap_or(bytes))
}

/// `expected`, with the line ends and the encoding of `actual` where only its saving made them differ.
pub(super) fn like<'a>(expected: &'a [u8], actual: &[u8], settings: &Settings) -> Cow<'a, [u8]> {
    let mut expected = Cow::from(expected);
    if settings.compare.mode == CompareMode::Exact {
        return expected;
    }
    if !expected.contains(&0) && !is_text(&expected) && is_text(actual) && !actual.is_ascii() {
        expected = auto_encoder::auto_encode_bytes(&expected).into_bytes().into();
    }
    // Our own comparison ignores line ends, but a checker may not.
    let converted = (settings.diff.is_some() && !actual.contains(&b'\r')).then(|| with_unix_lines(&expected));
    converted.flatten().map_or(expected, Cow::from)
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}

/// None unless `bytes` is text with no line end of Unix's, since a mixture is likely to be meant.
fn with_unix_lines(bytes: &[u8]) -> Option<Vec<u8>> {
    let foreign = bytes.contains(&b'\r')
        && memchr::memchr_iter(b'\n', bytes).all(|at| bytes[..at].ends_with(b"\r"))
        && is_text(bytes);
    foreign.then(|| unix_lines(bytes).into_owned())
}
