//! Pairing expected units with actual ones when their order does not matter.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::units::{Likeness, near, pieces};

/// The search for a pairing ends after this many comparisons for each unit, so that it stays linear.
const EFFORT: usize = 2000;
/// It may always make this many, and no more once the answer is known to be wrong.
const LEAST_EFFORT: usize = 20_000_000;

/// The units of each side, in their own order, that have no partner on the other.
pub fn leftovers<'a>(expected: &[&'a [u8]], actual: &[&'a [u8]], likeness: Likeness) -> [Vec<&'a [u8]>; 2] {
    let Some(tolerance) = likeness.tolerance else {
        let mut surplus = HashMap::<_, isize>::new();
        for (side, sign) in [(expected, 1), (actual, -1)] {
            side.iter().for_each(|unit| *surplus.entry(likeness.key(unit)).or_default() += sign);
        }
        surplus.retain(|_, count| *count != 0);
        return [(expected, 1), (actual, -1)].map(|(side, sign)| {
            let left_over = |unit: &&'a [u8]| {
                let count = surplus.get_mut(&likeness.key(unit)).filter(|count| count.signum() == sign);
                count.map(|count| *count -= sign).is_some()
            };
            side.iter().copied().filter(left_over).collect()
        });
    };
    let [wanted, seen] = [expected, actual].map(|side| sorted(side, likeness));
    let close = |a: &f64, b: &f64| near(*a, *b, tolerance);
    let candidates = |index: usize| {
        let Shape { words, numbers, .. } = &wanted[index];
        let reaches =
            |other: &Shape| numbers.first().zip(other.numbers.first()).is_none_or(|(a, b)| close(a, b));
        let within = |other: &Shape| other.words == *words && reaches(other);
        let before = |other: &Shape| (&other.words, other.numbers.first()) < (words, numbers.first());
        seen.partition_point(|other| before(other) && !within(other))
            ..seen.partition_point(|other| before(other) || within(other))
    };
    let fits = |a: usize, b: usize| {
        wanted[a].words == seen[b].words
            && wanted[a].numbers.iter().zip(&seen[b].numbers).all(|(a, b)| close(a, b))
    };
    let [missing, extra] = unpaired([wanted.len(), seen.len()], candidates, fits);
    [(missing, &wanted, expected), (extra, &seen, actual)].map(|(left, shapes, units)| {
        let mut places: Vec<_> = left.into_iter().map(|index| shapes[index].place).collect();
        places.sort_unstable();
        places.into_iter().map(|place| units[place]).collect()
    })
}

/// A unit as its numbers and all that is not a number.
#[derive(PartialEq, PartialOrd)]
struct Shape {
    words: Vec<u8>,
    numbers: Vec<f64>,
    place: usize,
}

fn sorted(units: &[&[u8]], likeness: Likeness) -> Vec<Shape> {
    let shape = |(place, unit): (usize, &&[u8])| {
        let mut shape = Shape { words: Vec::new(), numbers: Vec::new(), place };
        for (number, rest) in pieces(&likeness.key(unit)) {
            // No unit holds a newline, so one can stand for a number.
            shape.words.extend(number.map(|_| b'\n').iter().chain(rest));
            shape.numbers.extend(number);
        }
        shape
    };
    let mut shapes: Vec<_> = units.iter().enumerate().map(shape).collect();
    shapes.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the numbers are finite"));
    shapes
}

/// What a largest one-to-one pairing leaves on each side. Taking the first fit would not do: being
/// near is not transitive, so an earlier pair may have to give way to a later one.
pub fn unpaired(
    [lefts, rights]: [usize; 2],
    candidates: impl Fn(usize) -> Range<usize>,
    fits: impl Fn(usize, usize) -> bool,
) -> [Vec<usize>; 2] {
    let mut left_of: Vec<_> = (0..rights).map(|i| (i < lefts && fits(i, i)).then_some(i)).collect();
    let mut right_of: Vec<_> = (0..lefts).map(|i| left_of.get(i).copied().flatten()).collect();
    let mut effort = if lefts == rights { LEAST_EFFORT.max(EFFORT * lefts) } else { LEAST_EFFORT };
    // For each right: the search that last reached it, and from which left.
    let mut reached = vec![(usize::MAX, 0); rights];
    for start in 0..lefts {
        let mut queue = VecDeque::from_iter(right_of[start].is_none().then_some(start));
        let mut free = None;
        while let (None, Some(left)) = (free, queue.pop_front()) {
            for right in candidates(left).take(effort) {
                effort -= 1;
                if reached[right].0 != start && fits(left, right) {
                    reached[right] = (start, left);
                    let Some(rival) = left_of[right] else {
                        free = Some(right);
                        break;
                    };
                    queue.push_back(rival);
                }
            }
        }
        while let Some(right) = free {
            let left = reached[right].1;
            left_of[right] = Some(left);
            free = right_of[left].replace(right);
        }
        if right_of[start].is_none() {
            effort = effort.min(LEAST_EFFORT);
        }
    }
    [right_of, left_of].map(|partners| (0..partners.len()).filter(|i| partners[*i].is_none()).collect())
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
            let left = leftovers(&expected, &actual, likeness).map(|units| units.len());
            prop_assert_eq!(left, [expected.len() - pairs, actual.len() - pairs]);
        }
    }
}
