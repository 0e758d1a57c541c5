//! Whether output is what was expected, by `compare` and `tolerance`.

use super::difference::{self, Difference};
use super::units::{self, Likeness};
use super::{pairing, pattern};
use crate::options::{CompareMode, Settings};
use crate::record::{CaseResult, Reason};

/// Full marks or a wrong answer. The error is a fault in `expected`.
pub fn compare(actual: &[u8], expected: &[u8], settings: &Settings) -> Result<CaseResult, String> {
    let found = match settings.compare.mode {
        CompareMode::Regex => pattern::difference(actual, expected, settings.compare)?,
        _ if actual == expected => None,
        _ => find_difference(actual, expected, settings)?,
    };
    Ok(found.map_or_else(CaseResult::passed, |Difference { message, diff }| CaseResult {
        diff,
        ..CaseResult::failed(Reason::WrongAnswer, message)
    }))
}

fn find_difference(
    actual: &[u8],
    expected: &[u8],
    settings: &Settings,
) -> Result<Option<Difference>, String> {
    let mode = settings.compare.mode;
    let likeness = Likeness { ignore_case: settings.compare.ignore_case, tolerance: settings.tolerance };
    let found = if settings.compare.any_order {
        let [wanted, seen] = [expected, actual].map(|text| units::split(text, mode).collect::<Vec<_>>());
        let noun = if mode == CompareMode::Tokens { "word" } else { "line" };
        difference::unordered(pairing::leftovers(&wanted, &seen, likeness)?, noun)
    } else if mode == CompareMode::Exact && units::unix_lines(expected) == units::unix_lines(actual) {
        let whose = if actual.contains(&b'\r') { "the output" } else { "the expected file" };
        let message = format!("only the line ends differ: {whose} has carriage returns, as on Windows");
        Some(Difference { message, diff: None })
    } else {
        first_unlike(actual, expected, mode, likeness).map(|(index, pair)| match mode {
            CompareMode::Tokens => difference::of_tokens([expected, actual], index, pair),
            _ => difference::of_lines([expected, actual], index, mode, likeness),
        })
    };
    Ok(found.or_else(|| {
        let message = match (mode, expected.ends_with(b"\n"), actual.ends_with(b"\n")) {
            (CompareMode::Exact, true, false) => "the last line should end with a newline",
            (CompareMode::Exact, false, true) => "the last line should not end with a newline",
            _ => return None,
        };
        Some(Difference { message: message.into(), diff: None })
    }))
}

/// The index of the first unit that differs, and what each side has there.
fn first_unlike<'a>(
    actual: &'a [u8],
    expected: &'a [u8],
    mode: CompareMode,
    likeness: Likeness,
) -> Option<(usize, [Option<&'a [u8]>; 2])> {
    let (mut wanted, mut seen) = (units::split(expected, mode), units::split(actual, mode));
    let pairs = std::iter::repeat_with(|| [wanted.next(), seen.next()]);
    (pairs.take_while(|pair| pair.iter().any(Option::is_some)).enumerate())
        .find(|(_, pair)| !matches!(pair, [Some(wanted), Some(seen)] if likeness.same(wanted, seen)))
}
