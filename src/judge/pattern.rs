//! `(compare regex)`: the expected text is a pattern for the whole output.

use regex::bytes::{Regex, RegexBuilder};

use super::difference::{self, Difference};
use super::pairing;
use super::units::{self, unix_lines};
use crate::files;
use crate::options::{Compare, CompareMode};

/// How many patterns `any-order` takes. Each may have to be tried on every line.
pub const MAX_PATTERNS: usize = 2000;

/// Parsing a pattern takes a hundred times its size in memory.
const MAX_PATTERN_KB: usize = 256;

/// Says what is wrong with an expected file as a pattern, so that a suite can be refused early.
pub fn check_pattern(expected: &[u8], compare: Compare) -> Result<(), String> {
    patterns(expected, compare).map(drop)
}

/// How `actual` fails to match, if it does. The error is a bad pattern.
pub(super) fn difference(
    actual: &[u8],
    expected: &[u8],
    compare: Compare,
) -> Result<Option<Difference>, String> {
    let patterns = patterns(expected, compare)?;
    if !compare.any_order {
        let matched = patterns.iter().all(|(_, regex)| regex.is_match(&unix_lines(actual)));
        let diff = || difference::listing(&[expected, actual].map(|text| units::lines(text).collect()));
        let message = "the output does not match the expected pattern";
        return Ok((!matched).then(|| Difference { message: message.into(), diff: Some(diff()) }));
    }
    let lines: Vec<_> = units::split(actual, CompareMode::Lines).collect();
    let fits = |pattern: usize, line: usize| patterns[pattern].1.is_match(lines[line]);
    let [missing, extra] = pairing::unpaired([patterns.len(), lines.len()], |_| 0..lines.len(), fits)?;
    let missing = missing.into_iter().map(|index| &patterns[index].0[..]).collect();
    Ok(difference::unordered([missing, extra.into_iter().map(|index| lines[index]).collect()], "line"))
}

/// One pattern, or with `any-order` one for each line, each with its source.
fn patterns(expected: &[u8], compare: Compare) -> Result<Vec<(Vec<u8>, Regex)>, String> {
    let expected = unix_lines(expected);
    let end = expected.iter().rposition(|byte| *byte != b'\n').map_or(0, |last| last + 1);
    let sources = match compare.any_order {
        true => units::split(&expected, CompareMode::Lines).take(MAX_PATTERNS + 1).collect(),
        false => vec![&expected[..end]],
    };
    if sources.len() > MAX_PATTERNS || end > MAX_PATTERN_KB << 10 {
        let limit = format!("{MAX_PATTERN_KB} KB, and {MAX_PATTERNS} lines with any-order");
        return Err(format!("this is too long for a pattern: the limit is {limit}"));
    }
    let build = |source: &str| {
        let built = RegexBuilder::new(source).case_insensitive(compare.ignore_case).multi_line(true).build();
        built.map_err(|error| format!("this is not a valid pattern\n{error}"))
    };
    let anchor = |source: &[u8]| {
        let text = files::decode(source);
        // Alone first, or `a)|(b` would be accepted and escape the anchors.
        build(&text)?;
        // A `(?x)` pattern may end in a comment, which only a newline closes.
        let anchored =
            build(&format!(r"\A(?:{text})\n*\z")).or_else(|_| build(&format!("\\A(?:{text}\n)\\n*\\z")));
        Ok((source.to_vec(), anchored?))
    };
    sources.into_iter().map(anchor).collect()
}
