//! The one comparison of values.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Value;

/// How far apart, once sorted, two nearly equal members of a set or a map are looked for.
const WINDOW: usize = 64;

/// How values are compared.
///
/// 3 equals 3.0 and a tuple equals a list. True is not 1. NaN and opaque objects equal nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// A relative or absolute tolerance, at any depth. Two integers are always compared exactly.
    pub tolerance: Option<f64>,
    /// The expected value's keys could only be strings, so `"1"` there also matches the key 1.
    pub expected_keys_are_text: bool,
    /// The same for the actual value's keys.
    pub actual_keys_are_text: bool,
}

/// Compares by a [`Comparison`] that has only a tolerance.
pub fn equal(expected: &Value, actual: &Value, tolerance: Option<f64>) -> bool {
    Comparison { tolerance, ..Comparison::default() }.equal(expected, actual)
}

/// A pair: for matching, a map's key and value, or a set's item and null.
type Member<'a> = (&'a Value, &'a Value);

impl Comparison {
    /// Whether `actual` is a right answer where `expected` is wanted.
    pub fn equal(&self, expected: &Value, actual: &Value) -> bool {
        use Value::{Big, Bool, Char, Int, List, Map, Null, Set, String, Symbol, Tuple};
        match (expected, actual) {
            (List(wanted) | Tuple(wanted), List(seen) | Tuple(seen)) => {
                wanted.len() == seen.len() && wanted.iter().zip(seen).all(|(a, b)| self.equal(a, b))
            }
            (Set(wanted), Set(seen)) => self.same_members(
                wanted.iter().map(|item| (item, &Null)).collect(),
                seen.iter().map(|item| (item, &Null)).collect(),
            ),
            (Map(wanted), Map(seen)) => self.same_members(
                wanted.iter().map(|(key, value)| (key, value)).collect(),
                seen.iter().map(|(key, value)| (key, value)).collect(),
            ),
            (Int(_) | Big(_), Int(_) | Big(_)) | (Null | Bool(_) | Char(_) | String(_) | Symbol(_), _) => {
                expected == actual
            }
            _ => self.near(expected, actual),
        }
    }

    /// For two values that differ: the indices and keys that lead to the first part that does, and
    /// that part of each.
    pub fn first_difference<'a>(&self, expected: &'a Value, actual: &'a Value) -> (Vec<Value>, Member<'a>) {
        let (mut path, mut parts) = (Vec::new(), (expected, actual));
        while let Some((step, inner)) = self.differing_child(parts.0, parts.1) {
            path.push(step);
            parts = inner;
        }
        (path, parts)
    }

    fn differing_child<'a>(&self, expected: &'a Value, actual: &'a Value) -> Option<(Value, Member<'a>)> {
        if let (Value::Map(wanted), Value::Map(seen)) = (expected, actual) {
            let seen: HashMap<_, _> = seen.iter().map(|(key, value)| (digest(key), value)).collect();
            return wanted.iter().find_map(|(key, value)| {
                let other = *seen.get(&digest(key))?;
                (!self.equal(value, other)).then(|| (key.clone(), (value, other)))
            });
        }
        let mut pairs = (0..).zip(expected.items()?.iter().zip(actual.items()?));
        pairs.find(|(_, (a, b))| !self.equal(a, b)).map(|(at, pair)| (Value::Int(at), pair))
    }

    fn near(&self, expected: &Value, actual: &Value) -> bool {
        let (Some(wanted), Some(seen)) = (expected.to_f64(), actual.to_f64()) else { return false };
        let same = match (expected, actual) {
            (Value::Fraction(a), Value::Fraction(b)) => (a.numer(), a.denom()) == (b.numer(), b.denom()),
            (Value::Float(number), whole @ (Value::Int(_) | Value::Big(_)))
            | (whole @ (Value::Int(_) | Value::Big(_)), Value::Float(number)) => {
                wanted == seen && Value::whole(*number).as_ref() == Some(whole)
            }
            (Value::Float(_), _) | (_, Value::Float(_)) => wanted == seen,
            _ => false,
        };
        let within = |tolerance: f64| (wanted - seen).abs() <= tolerance * wanted.abs().max(1.0);
        same || (wanted.is_finite() && seen.is_finite() && self.tolerance.is_some_and(within))
    }

    fn same_key(&self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::String(a), Value::String(b)) => a == b,
            (Value::String(text), _) if self.expected_keys_are_text => self.equal(&key_from(text), actual),
            (_, Value::String(text)) if self.actual_keys_are_text => self.equal(expected, &key_from(text)),
            _ => self.equal(expected, actual),
        }
    }

    /// Pairs members whose keys are exactly equal by hashing, and then the rest by sorting.
    fn same_members(&self, wanted: Vec<Member>, seen: Vec<Member>) -> bool {
        if wanted.len() != seen.len() {
            return false;
        }
        let exactly = Self { tolerance: None, ..*self };
        let mut by_key = HashMap::with_capacity(wanted.len());
        let mut wanted_left: Vec<Member> =
            wanted.into_iter().filter_map(|member| by_key.insert(digest(member.0), member)).collect();
        let mut seen_left = Vec::new();
        for (key, value) in seen {
            match by_key.remove(&digest(key)) {
                Some(found) if exactly.same_key(found.0, key) => {
                    if !self.equal(found.1, value) {
                        return false;
                    }
                }
                other => {
                    wanted_left.extend(other);
                    seen_left.push((key, value));
                }
            }
        }
        // Sorted, so that no verdict depends on the table's order.
        let mut unmatched: Vec<_> = by_key.into_iter().collect();
        unmatched.sort_unstable_by_key(|(digest, _)| *digest);
        wanted_left.extend(unmatched.into_iter().map(|(_, member)| member));
        let mut seen_left = self.sorted(seen_left);
        self.sorted(wanted_left).into_iter().all(|(key, value)| {
            let fits = |other: &Member| self.same_key(key, other.0) && self.equal(value, other.1);
            seen_left.iter().take(WINDOW).position(fits).and_then(|at| seen_left.remove(at)).is_some()
        })
    }

    /// Orders members so that keys which differ only slightly, or only in being text, land close.
    fn sorted<'a>(&self, mut members: Vec<Member<'a>>) -> VecDeque<Member<'a>> {
        members.sort_by_cached_key(|(key, _)| {
            let mut outline = (0, Vec::new());
            match key {
                Value::String(text) if self.expected_keys_are_text || self.actual_keys_are_text => {
                    sketch(&key_from(text), &mut outline);
                }
                _ => sketch(key, &mut outline),
            }
            outline
        });
        members.into()
    }
}

/// The key that JSON or JavaScript would have written as `text`.
fn key_from(text: &str) -> Value {
    Value::from_key(text).unwrap_or_else(|| text.into())
}

/// Gathers a digest of all but the numbers, and the numbers as integers that sort as they do.
fn sketch(value: &Value, outline: &mut (u64, Vec<i64>)) {
    if let Some(number) = value.to_f64() {
        let size = number.abs().to_bits() as i64;
        outline.1.push(if number < 0.0 { -size } else { size });
    } else if matches!(value, Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Map(_)) {
        let start = outline.1.len();
        value.children().for_each(|child| sketch(child, outline));
        if value.items().is_none() {
            outline.1[start..].sort_unstable();
        }
    } else {
        outline.0 = outline.0.wrapping_add(digest(value));
    }
}

/// A hash that is the same for values that are equal with no tolerance.
fn digest(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    match value {
        Value::Null | Value::Opaque(_) => {}
        Value::Bool(truth) => truth.hash(&mut hasher),
        Value::Int(number) => number.hash(&mut hasher),
        Value::Char(character) => character.hash(&mut hasher),
        Value::Big(text) | Value::String(text) | Value::Symbol(text) => text.hash(&mut hasher),
        Value::Float(_) | Value::Fraction(_) => {
            let number = value.to_f64().unwrap_or(f64::NAN);
            match Value::whole(number) {
                Some(whole) => return digest(&whole),
                None => number.to_bits().hash(&mut hasher),
            }
        }
        Value::List(items) | Value::Tuple(items) => {
            items.iter().for_each(|item| hasher.write_u64(digest(item)))
        }
        Value::Set(_) | Value::Map(_) => {
            hasher.write_u64(value.children().map(digest).fold(0, u64::wrapping_add));
        }
    }
    hasher.finish()
}
