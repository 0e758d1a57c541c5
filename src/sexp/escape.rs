//! Racket's string escapes and character constants.

/// Up to `most` leading digits: their value, and how many there were.
fn digits(text: &str, radix: u32, most: usize) -> Option<(u32, usize)> {
    let length = text.chars().take(most).take_while(|c| c.is_digit(radix)).count();
    Some((u32::from_str_radix(&text[..length], radix).ok()?, length))
}

/// Reads what follows a backslash in a string: the character, if any, and the bytes used.
pub fn in_string(text: &str) -> Option<(Option<char>, usize)> {
    let hex = |most| digits(&text[1..], 16, most).map(|(code, length)| (code, length + 1));
    let (code, length) = match text.chars().next()? {
        '\r' if text.starts_with("\r\n") => return Some((None, 2)),
        '\n' | '\r' => return Some((None, 1)),
        'a' => (7, 1),
        'b' => (8, 1),
        't' => (9, 1),
        'n' => (10, 1),
        'v' => (11, 1),
        'f' => (12, 1),
        'r' => (13, 1),
        'e' => (27, 1),
        same @ ('"' | '\'' | '\\') => (same.into(), 1),
        '0'..='7' => digits(text, 8, 3).filter(|(code, _)| *code < 256)?,
        'x' => hex(2)?,
        'U' => hex(8)?,
        'u' => match hex(4)? {
            (high @ 0xD800..=0xDBFF, length) => {
                let (low, _) = digits(text[length..].strip_prefix("\\u")?, 16, 4)?;
                let pair = char::decode_utf16([high as u16, low as u16]).next()?.ok()?;
                (pair.into(), length + 6)
            }
            single => single,
        },
        _ => return None,
    };
    Some((Some(char::from_u32(code)?), length))
}

/// Reads what follows `#\`: the character, and the bytes used.
pub fn character(text: &str) -> Option<(char, usize)> {
    let first = text.chars().next()?;
    let coded = match first {
        'u' => digits(&text[1..], 16, 4).map(|(code, length)| (code, length + 1)),
        'U' => digits(&text[1..], 16, 8).map(|(code, length)| (code, length + 1)),
        _ => digits(text, 8, 3).filter(|(_, length)| *length > 1),
    };
    if let Some((code, length)) = coded {
        let sound = !first.is_ascii_digit() || (length == 3 && code < 256);
        return Some((char::from_u32(code).filter(|_| sound)?, length));
    }
    let word = &text[..text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len())];
    if word.len() <= first.len_utf8() {
        return Some((first, first.len_utf8()));
    }
    let named = match word.to_lowercase().as_str() {
        "nul" | "null" => '\0',
        "backspace" => '\x08',
        "tab" => '\t',
        "newline" | "linefeed" => '\n',
        "vtab" => '\x0b',
        "page" => '\x0c',
        "return" => '\r',
        "space" => ' ',
        "rubout" => '\x7f',
        _ => return None,
    };
    Some((named, word.len()))
}
