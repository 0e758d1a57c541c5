//! Pairing expected units with actual ones when their order does not matter.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use smallvec::SmallVec;

use super::units::{Likeness, near, pieces};

/// The search for a pairing ends after this many comparisons for each unit, so that it stays linear.
const EFFORT: usize = 2000;
/// It may always make this many.
const LEAST_EFFORT: usize = 20_000_000;
/// Once the answer is known to be wrong, the search only sharpens the message.
const EFFORT_WHEN_WRONG: usize = 5_000_000;

/// The units of each side, in their own order, that have no partner on the other.
pub fn leftovers<'a>(
    expected: &[&'a [u8]],
    actual: &[&'a [u8]],
    likeness: Likeness,
) -> Result<[Vec<&'a [u8]>; 2], String> {
    let Some(tolerance) = likeness.tolerance else {
        let mut surplus = HashMap::<_, isize>::new();
        for (side, sign) in [(expected, 1), (actual, -1)] {
            side.iter().for_each(|unit| *surplus.entry(likeness.key(unit)).or_default() += sign);
        }
        surplus.retain(|_, count| *count != 0);
        return Ok([(expected, 1), (actual, -1)].map(|(side, sign)| {
            let left_over = |unit: &&'a [u8]| {
                let count = surplus.get_mut(&likeness.key(unit)).filter(|count| count.signum() == sign);
                count.map(|count| *count -= sign).is_some()
            };
            side.iter().copied().filter(left_over).collect()
        }));
    };
    let mut wordings = HashMap::new();
    let [wanted, seen] = [expected, actual].map(|side| shapes(side, likeness, tolerance, &mut wordings));
    let column = most_telling(&wanted, tolerance);
    let [wanted, seen] = [wanted, seen].map(|side| sorted(side, column));
    let close = |a: &f64, b: &f64| near(*a, *b, tolerance);
    let candidates = |index: usize| {
        let Shape { words, numbers, .. } = &wanted[index];
        let reaches =
            |other: &Shape| numbers.first().zip(other.numbers.first()).is_none_or(|(a, b)| close(a, b));
        let within = |other: &Shape| other.words == *words && reaches(other);
        let before = |other: &Shape| (&other.words, other.numbers.first()) < (words, numbers.first());
        let start = seen.partition_point(|other| before(other) && !within(other));
        start..start + seen[start..].partition_point(within)
    };
    let fits = |a: usize, b: usize| {
        wanted[a].words == seen[b].words
            && wanted[a].numbers.iter().zip(&seen[b].numbers).all(|(a, b)| close(a, b))
    };
    let [missing, extra] = unpaired([wanted.len(), seen.len()], candidates, fits)?;
    Ok([(missing, &wanted, expected), (extra, &seen, actual)].map(|(left, shapes, units)| {
        let mut places: Vec<_> = left.into_iter().map(|index| shapes[index].place).collect();
        places.sort_unstable();
        places.into_iter().map(|place| units[place]).collect()
    }))
}

/// A unit as its numbers and all that is not a number. Sorting millions is slow unless they are flat.
#[derive(PartialEq, PartialOrd)]
struct Shape {
    /// The same for units that differ only in their numbers.
    words: usize,
    numbers: SmallVec<[f64; 2]>,
    place: usize,
}

fn shapes(
    units: &[&[u8]],
    likeness: Likeness,
    tolerance: f64,
    wordings: &mut HashMap<Vec<u8>, usize>,
) -> Vec<Shape> {
    let shape = |(place, unit): (usize, &&[u8])| {
        let (mut wording, mut numbers) = (Vec::new(), SmallVec::new());
        for (number, rest) in pieces(&likeness.key(unit), tolerance) {
            // No unit holds a newline, so one can stand for a number.
            wording.extend(number.map(|_| b'\n').iter().chain(rest));
            numbers.extend(number);
        }
        let unused = wordings.len();
        Shape { words: *wordings.entry(wording).or_insert(unused), numbers, place }
    };
    units.iter().enumerate().map(shape).collect()
}

/// Which of a unit's numbers best tells the units apart, and so narrows the search the most.
fn most_telling(shapes: &[Shape], tolerance: f64) -> usize {
    let mut columns = Vec::<Vec<f64>>::new();
    for shape in shapes {
        columns.resize(columns.len().max(shape.numbers.len()), Vec::new());
        columns.iter_mut().zip(&shape.numbers).for_each(|(column, number)| column.push(*number));
    }
    for column in &mut columns {
        column.sort_unstable_by(f64::total_cmp);
        column.dedup_by(|next, kept| near(*kept, *next, tolerance));
    }
    (0..columns.len()).rev().max_by_key(|at| columns[*at].len()).unwrap_or(0)
}

/// Sorts by the words and then by the number in `column`, which is moved to the front.
fn sorted(mut shapes: Vec<Shape>, column: usize) -> Vec<Shape> {
    for shape in shapes.iter_mut().filter(|shape| column < shape.numbers.len()) {
        shape.numbers.swap(0, column);
    }
    shapes.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the numbers are finite"));
    shapes
}

/// What a largest one-to-one pairing leaves on each side. Taking the first fit would not do: being
/// near is not transitive, so an earlier pair may have to give way to a later one. The error is
/// that the effort ran out with the answer unknown.
pub fn unpaired(
    [lefts, rights]: [usize; 2],
    candidates: impl Fn(usize) -> Range<usize>,
    fits: impl Fn(usize, usize) -> bool,
) -> Result<[Vec<usize>; 2], String> {
    let mut left_of: Vec<_> = (0..rights).map(|i| (i < lefts && fits(i, i)).then_some(i)).collect();
    let mut right_of: Vec<_> = (0..lefts).map(|i| left_of.get(i).copied().flatten()).collect();
    let (mut free, mut taken): (BTreeSet<_>, BTreeSet<_>) = (0..rights).partition(|i| left_of[*i].is_none());
    let mut wrong = lefts != rights;
    let effort = Cell::new(if wrong { EFFORT_WHEN_WRONG } else { LEAST_EFFORT.max(EFFORT * lefts) });
    let spend = |_: &usize| effort.replace(effort.get().saturating_sub(1)) > 0;
    let mut reached_from = vec![0; rights];
    for start in 0..lefts {
        if right_of[start].is_some() {
            continue;
        }
        let (mut reached, mut searched, mut left) = (Vec::new(), 0, start);
        let mut end = loop {
            let range = candidates(left);
            let fitting = |right: &usize| fits(left, *right);
            if let Some(right) = free.range(range.clone()).copied().take_while(spend).find(fitting) {
                reached_from[right] = left;
                break free.take(&right);
            }
            let known = reached.len();
            reached.extend(taken.range(range).copied().take_while(spend).filter(fitting));
            for right in &reached[known..] {
                taken.remove(right);
                reached_from[*right] = left;
            }
            let Some(rival) = reached.get(searched).and_then(|right| left_of[*right]) else { break None };
            (left, searched) = (rival, searched + 1);
        };
        match end {
            Some(right) => taken.extend(reached.into_iter().chain([right])),
            None if !wrong && effort.get() == 0 => {
                return Err("too many of these lines are alike for any-order to pair them".into());
            }
            // What a failed search reached leads to no free right, so no later search need visit it.
            None => {
                wrong = true;
                effort.set(effort.get().min(EFFORT_WHEN_WRONG));
            }
        }
        while let Some(right) = end {
            let left = reached_from[right];
            left_of[right] = Some(left);
            end = right_of[left].replace(right);
        }
    }
    Ok([right_of, left_of].map(|partners| (0..partners.len()).filter(|i| partners[*i].is_none()).collect()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The most pairs that can be made, by trying every way.
    fn most_pairs(expected: &[&[u8]], actual: &[&[u8]], likeness: Likeness) -> usize {
        let Some((first, rest)) = expected.split_first() else { return 0 };
        let partners = (0..actual.len()).filter(|at| likeness.same(first, actual[*at]));
        let paired =
            partners.map(|at| 1 + most_pairs(rest, &[&actual[..at], &actual[at + 1..]].concat(), likeness));
        paired.fold(most_pairs(rest, actual, likeness), usize::max)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            cases: 2000,
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn as_many_are_paired_as_can_be(
            sides in prop::array::uniform2(prop::collection::vec("[aA] -?0\\.[0-4]( [1-3])?", 0..7)),
            ignore_case: bool,
            tolerance in prop::option::of(0.0..0.6),
        ) {
            let likeness = Likeness { ignore_case, tolerance };
            let [expected, actual] = [0, 1].map(|side| sides[side].iter().map(String::as_bytes).collect::<Vec<_>>());
            let pairs = most_pairs(&expected, &actual, likeness);
            let left = leftovers(&expected, &actual, likeness).unwrap().map(|units| units.len());
            prop_assert_eq!(left, [expected.len() - pairs, actual.len() - pairs]);
        }
    }
}
