//! Untrusted text made safe to print, with nothing in it left invisible.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// Whether a character could steer a terminal, reorder or break a line, or make XML invalid.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Writes each `chosen` character as an escape, such as `\r`, `\x1b` or `\u{feff}`.
fn escape(text: &str, chosen: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&chosen) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !chosen(c) => shown.push(c),
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            '\0'..='\x7f' => shown.push_str(&format!("\\x{:02x}", u32::from(c))),
            _ => shown.extend(c.escape_unicode()),
        }
    }
    shown.into()
}

/// `text` with its control characters written as escapes. Newlines and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_unsafe(c) && !matches!(c, '\n' | '\t'))
}

/// As [`harmless`], for text that must stay on one line.
pub fn harmless_line(text: &str) -> Cow<'_, str> {
    escape(text, is_unsafe)
}

/// What must be drawn out so that two texts that differ also look different.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contrast {
    spaces: bool,
    accents: bool,
}

impl Contrast {
    /// The contrast that tells each of `expected` from each of `actual`.
    pub fn between<'a>(
        expected: impl IntoIterator<Item = &'a str>,
        actual: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Self {
        let ink = |text: &'a str| text.chars().filter(|c| !c.is_whitespace());
        let mut contrast = Self::default();
        for wanted in expected {
            for seen in actual.clone().into_iter().filter(|seen| *seen != wanted) {
                contrast.spaces |= ink(wanted).eq(ink(seen));
                contrast.accents |= wanted.nfc().eq(seen.nfc());
            }
        }
        contrast
    }

    /// `text` on one harmless line. Odd spaces, trailing spaces and marks of no width always show.
    pub fn show(self, text: &str) -> String {
        let unseen =
            |c: char| (c != ' ' && c.is_whitespace()) || (c.width() == Some(0) && !is_combining_mark(c));
        let text = escape(text, |c| is_unsafe(c) || unseen(c) || (self.accents && !c.is_ascii()));
        let (start, rest) = text.split_at(if self.spaces { 0 } else { text.trim_end().len() });
        format!("{start}{}", rest.replace(' ', "·"))
    }
}

/// JSON text with the same meaning, less the unsafe characters that JSON lets through unescaped.
pub(super) fn harmless_json(json: &str) -> String {
    let passed = |c: char| c >= '\x7f' && is_unsafe(c);
    let pieces = json.split_inclusive(passed).map(|piece| match piece.char_indices().next_back() {
        Some((at, c)) if passed(c) => format!("{}\\u{:04x}", &piece[..at], u32::from(c)).into(),
        _ => Cow::from(piece),
    });
    pieces.collect()
}

/// `word` as a shell would read it back.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./=+,:@".contains(c)) {
        return word.into();
    }
    if !word.contains(is_unsafe) {
        return format!("'{}'", word.replace('\'', r"'\''")).into();
    }
    format!("$'{}'", word.as_bytes().escape_ascii()).into()
}
