//! Cutting untrusted text to a size fit for a record, without losing the part that matters.

use std::borrow::Cow;

use crate::record::{CaseResult, Reason};

/// The bytes kept from the start of a long text, and from its end, where a traceback is.
const HEAD: usize = 6000;
const TAIL: usize = 2000;

/// The bytes of a value kept in a message, and in the fields beside it.
const VALUE_IN_MESSAGE: usize = 200;
const VALUE_IN_FIELD: usize = 2000;

/// Untrusted bytes as text of a size fit for a record, saying how much was left out.
pub fn excerpt(bytes: &[u8]) -> String {
    // Not `files::decode`: a BOM that a program printed is part of what the reader must see.
    if bytes.len() <= HEAD + TAIL + 100 {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let (head, tail) = (boundary(bytes, HEAD), boundary(bytes, bytes.len() - TAIL));
    let [start, end] = [&bytes[..head], &bytes[tail..]].map(String::from_utf8_lossy);
    format!("{start}\n[... {} bytes left out ...]\n{end}", tail - head)
}

/// The start of the character that holds byte `at`.
fn boundary(bytes: &[u8], at: usize) -> usize {
    let starts = |index: &usize| bytes.get(*index).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts).unwrap_or(at)
}

/// At most about `size` bytes of `bytes`, including byte `at`, with `…` for each part left out.
pub(super) fn around(bytes: &[u8], at: usize, size: usize) -> Cow<'_, str> {
    if bytes.len() <= size {
        return String::from_utf8_lossy(bytes);
    }
    let start = if at < size * 3 / 4 { 0 } else { boundary(bytes, at.min(bytes.len()) - size / 4) };
    let end = boundary(bytes, bytes.len().min(start + size));
    let dots = |cut| if cut { "…" } else { "" };
    let kept = String::from_utf8_lossy(&bytes[start..end]);
    format!("{}{kept}{}", dots(start > 0), dots(end < bytes.len())).into()
}

/// The first `size` bytes or so of `text`, and `…` if there was more.
pub fn clip(text: &str, size: usize) -> Cow<'_, str> {
    around(text.as_bytes(), 0, size)
}

/// Two texts cut to about `size` bytes each, so that their first difference stays in view.
pub fn focus<'a>(texts: [&'a [u8]; 2], size: usize) -> [Cow<'a, str>; 2] {
    let at = texts[0].iter().zip(texts[1]).take_while(|(a, b)| a == b).count();
    texts.map(|text| around(text, at, size))
}

/// A wrong value: `call: expected E, saw A`, cut so that the first difference stays in view.
pub fn mismatch(call: Option<&str>, expected: &str, actual: &str) -> CaseResult {
    let values = [expected.as_bytes(), actual.as_bytes()];
    let [wanted, seen] = focus(values, VALUE_IN_MESSAGE);
    let prefix = call.map(|call| format!("{}: ", clip(call, VALUE_IN_MESSAGE))).unwrap_or_default();
    let [expected, actual] = focus(values, VALUE_IN_FIELD).map(|value| Some(value.into_owned()));
    CaseResult {
        call: call.map(|call| clip(call, VALUE_IN_FIELD).into_owned()),
        expected,
        actual,
        ..CaseResult::failed(Reason::WrongAnswer, format!("{prefix}expected {wanted}, saw {seen}"))
    }
}
