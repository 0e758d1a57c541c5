//! Untrusted text made safe to print, with nothing in it left invisible.

use std::borrow::Cow;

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

/// As [`harmless_line`], for text being compared: odd spaces and marks of no width are escaped too.
pub(super) fn visible(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_unsafe(c) || (c != ' ' && c.is_whitespace()) || c.width() == Some(0))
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
