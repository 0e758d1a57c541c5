//! Splitting output into the lines or tokens that are compared, and when two of them are alike.

use std::borrow::Cow;

use crate::options::CompareMode;

/// The lines or tokens of `text`, each a part of it.
pub fn split(text: &[u8], mode: CompareMode) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    match mode {
        CompareMode::Tokens => {
            Box::new(text.split(|byte| byte.is_ascii_whitespace() || *byte == 0x0b).filter(|t| !t.is_empty()))
        }
        CompareMode::Exact => {
            Box::new(text.split_inclusive(|byte| *byte == b'\n').map(|l| l.strip_suffix(b"\n").unwrap_or(l)))
        }
        CompareMode::Lines | CompareMode::Regex => {
            Box::new(lines(text.trim_ascii_end()).map(<[u8]>::trim_ascii_end))
        }
    }
}

/// The lines of `text`, however they end.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// `text` with every line end as `\n`.
pub fn unix_lines(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\r') {
        return text.into();
    }
    let mut unix: Vec<_> = lines(text).flat_map(|line| line.iter().chain(b"\n")).copied().collect();
    unix.pop_if(|_| !matches!(text.last(), Some(b'\n' | b'\r')));
    unix.into()
}

/// When two units count as the same.
#[derive(Clone, Copy)]
pub struct Likeness {
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
}

impl Likeness {
    /// A form in which units that differ only in ignored letter case are equal.
    pub fn key(self, unit: &[u8]) -> Cow<'_, [u8]> {
        if !self.ignore_case {
            return unit.into();
        }
        if unit.is_ascii() {
            return unit.to_ascii_lowercase().into();
        }
        // Upper case, because lower case has two sigmas and keeps `ß` apart from `SS`.
        let fold = |chunk: std::str::Utf8Chunk| {
            [chunk.valid().to_uppercase().to_lowercase().as_bytes(), chunk.invalid()].concat()
        };
        unit.utf8_chunks().flat_map(fold).collect()
    }

    pub fn same(self, expected: &[u8], actual: &[u8]) -> bool {
        if expected == actual {
            return true;
        }
        let (expected, actual) = (self.key(expected), self.key(actual));
        let Some(tolerance) = self.tolerance else { return expected == actual };
        let mut seen = pieces(&actual, tolerance);
        let alike = |(wanted, rest): Piece| match (wanted, seen.next()) {
            (Some(wanted), Some((Some(seen), tail))) => rest == tail && near(wanted, seen, tolerance),
            (None, Some((None, tail))) => rest == tail,
            _ => false,
        };
        pieces(&expected, tolerance).all(alike) && seen.next().is_none()
    }
}

/// A number, if one is there, and the text that follows it.
pub type Piece<'a> = (Option<f64>, &'a [u8]);

/// Below this, a float holds every integer.
const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Finds the numbers in a unit: those of `x=1.5`, `(2, 3)`, `4.5cm` and `1.5-2j`, but not of `a1`,
/// `1.2.3` or `2025-10-10`. An integer stays text if rounding it would pass `tolerance`.
pub fn pieces(unit: &[u8], tolerance: f64) -> impl Iterator<Item = Piece<'_>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._+-".contains(byte);
    unit.chunk_by(move |a, b| in_word(a) == in_word(b)).flat_map(terms).map(move |word| {
        let end = word.iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1);
        let number = str::from_utf8(&word[..end]).ok().and_then(|digits| digits.parse::<f64>().ok());
        let too_fine = |number: &f64| {
            tolerance < f64::EPSILON
                && number.abs() >= EXACT_INTEGERS
                && !word.iter().any(|b| b".eE".contains(b))
        };
        match number.filter(|number| number.is_finite() && !too_fine(number)) {
            // The point of `3.` belongs to the number, which is how numpy prints a whole float.
            Some(_) if matches!(&word[end..], b"." | b".j") => (number, &word[end + 1..]),
            Some(_) => (number, &word[end..]),
            None => (None, word),
        }
    })
}

/// Parts a word at the sign that follows a decimal, as in a complex number or a range.
fn terms(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    let sign = word.windows(2).position(|pair| matches!(pair, [b'0'..=b'9' | b'.', b'+' | b'-']));
    let end = sign.map(|at| at + 1).filter(|end| word[..*end].iter().filter(|b| **b == b'.').count() == 1);
    <[_; 2]>::from(word.split_at(end.unwrap_or(word.len()))).into_iter().filter(|term| !term.is_empty())
}

/// Whether `actual` is within a relative or absolute `tolerance` of `expected`.
pub fn near(expected: f64, actual: f64, tolerance: f64) -> bool {
    // The margin is for binary rounding, which puts 0.4 a little more than 0.1 from 0.3.
    (expected - actual).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-6)
}
