//! Describing a difference that has been found. Nothing here decides a mark.
//!
//! Pairs are in the order expected, actual.

use similar::{Algorithm, DiffTag};

use super::excerpt::{around, focus};
use super::units::{self, Likeness};
use crate::options::CompareMode;

/// Only this many lines from the first difference on are aligned, which bounds the time taken.
const WINDOW: usize = 200;
/// Equal lines shown on each side of a change.
const CONTEXT: usize = 2;
/// The lines shown of each side of one change, the lines after which no change is begun, and the
/// bytes shown of a line.
const CHANGE_LINES: usize = 10;
const DIFF_LINES: usize = 30;
const LINE_BYTES: usize = 160;

/// How output differs, as [`crate::record::CaseResult`] holds it.
pub struct Difference {
    pub message: String,
    pub diff: Option<String>,
}

/// Outputs whose lines first differ at `index`.
pub fn of_lines(texts: [&[u8]; 2], index: usize, mode: CompareMode, likeness: Likeness) -> Difference {
    let skipped = index.saturating_sub(CONTEXT);
    let [wanted, seen] =
        texts.map(|text| units::split(text, mode).skip(skipped).take(WINDOW).collect::<Vec<_>>());
    let line = index + 1;
    let message = match (wanted.get(index - skipped), seen.get(index - skipped)) {
        (_, None) if index == 0 => "the output is empty".into(),
        (_, None) => format!("the output ends too soon: line {line} is missing"),
        (None, _) => format!("the output goes on too long: line {line} is extra"),
        _ => format!("line {line} differs"),
    };
    // A line that is within tolerance takes its partner's key, so that it is not shown as a change.
    let keyed = |(at, line): (usize, &&'_ [u8])| {
        let partner = wanted.get(at).filter(|partner| likeness.same(partner, line));
        likeness.key(partner.unwrap_or(line)).into_owned()
    };
    let [old, new] = [&wanted, &seen].map(|lines| lines.iter().enumerate().map(keyed).collect::<Vec<_>>());
    let mut steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let cut = wanted.len().max(seen.len()) == WINDOW;
    // A change that touches the window's edge may be no more than the edge itself.
    if cut && steps.iter().filter(|step| step.tag() != DiffTag::Equal).count() > 1 {
        steps.pop_if(|step| step.tag() != DiffTag::Equal);
    }
    let mut diff = Vec::new();
    for (number, group) in similar::group_diff_ops(steps, CONTEXT).iter().enumerate() {
        for (place, step) in group.iter().enumerate() {
            let (tag, old, new) = step.as_tag_tuple();
            if diff.len() >= DIFF_LINES {
                diff.push("@ later lines are not shown".into());
                return Difference { message, diff: Some(diff.join("\n")) };
            }
            if place == 0 && (number > 0 || skipped > 0) {
                diff.push(format!("@ line {}", skipped + new.start + 1));
            }
            match tag {
                DiffTag::Equal => {
                    diff.extend(seen[new].iter().map(|l| format!(" {}", around(l, 0, LINE_BYTES))))
                }
                _ => diff.extend(change([&wanted[old], &seen[new]], !cut)),
            }
        }
    }
    Difference { message, diff: Some(diff.join("\n")) }
}

/// The lines of one change. `whole` is false if each side may have more than is given.
fn change(sides: [&[&[u8]]; 2], whole: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, sign) in ['-', '+'].into_iter().enumerate() {
        for (at, line) in sides[side].iter().take(CHANGE_LINES).enumerate() {
            let [shown, _] = focus([line, sides[1 - side].get(at).copied().unwrap_or_default()], LINE_BYTES);
            lines.push(format!("{sign}{shown}"));
        }
    }
    let [wanted, seen] = sides.map(|side| side.len().saturating_sub(CHANGE_LINES));
    match (wanted + seen, whole) {
        (0, _) => {}
        (_, true) => lines.push(format!("@ and {wanted} more expected, {seen} more seen")),
        (_, false) => lines.push("@ and more".into()),
    }
    lines
}

/// All that was expected and then all that was seen, unaligned.
pub fn listing(sides: &[Vec<&[u8]>; 2]) -> String {
    change([&sides[0], &sides[1]], true).join("\n")
}

/// Outputs whose tokens first differ at `index`, where they have `tokens`.
pub fn of_tokens(texts: [&[u8]; 2], index: usize, tokens: [Option<&[u8]>; 2]) -> Difference {
    let [wanted, seen] = focus(tokens.map(Option::unwrap_or_default), LINE_BYTES / 2);
    let word = index + 1;
    let message = match tokens {
        [_, None] if index == 0 => "the output is empty".into(),
        [_, None] => format!("the output ends too soon: word {word} should be {wanted}"),
        [None, _] => format!("the output goes on too long: word {word}, {seen}, is extra"),
        _ => format!("word {word} differs: expected {wanted}, saw {seen}"),
    };
    let its_line = |side: usize| {
        let text = texts[side];
        let at = tokens[side]?.as_ptr().addr() - text.as_ptr().addr();
        let start = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
        let line = units::lines(&text[start..]).next()?;
        Some(format!("{}{}", ['-', '+'][side], around(line, at - start, LINE_BYTES)))
    };
    Difference { message, diff: Some((0..2).filter_map(its_line).collect::<Vec<_>>().join("\n")) }
}

/// What is left of each side once those that match in any order are paired; none if nothing is.
pub fn unordered(leftovers: [Vec<&[u8]>; 2], noun: &str) -> Option<Difference> {
    let counted = |(units, state): (&Vec<_>, &str)| match units.len() {
        0 => None,
        1 => Some(format!("1 {noun} is {state}")),
        count => Some(format!("{count} {noun}s are {state}")),
    };
    let parts: Vec<_> = leftovers.iter().zip(["missing", "extra"]).filter_map(counted).collect();
    let message = format!("in any order, {}", parts.join(" and "));
    (!parts.is_empty()).then(|| Difference { message, diff: Some(listing(&leftovers)) })
}
