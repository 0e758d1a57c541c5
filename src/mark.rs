//! Exact marks and percentages.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

/// A mark or a percentage. Sums are exact; only [`fmt::Display`] rounds.
pub type Exact = BigRational;

/// No real mark is written with more characters, or a larger exponent, than this.
const MAX_DIGITS: usize = 400;

/// A whole number.
pub fn whole(number: impl Into<BigInt>) -> Exact {
    Exact::from_integer(number.into())
}

/// 100 percent.
pub fn full() -> Exact {
    whole(100)
}

/// Reads `3`, `-2/3`, `66.7`, `.5` or `1e3` exactly.
pub fn parse(text: &str) -> Option<Exact> {
    if text.len() > MAX_DIGITS || text.contains('_') {
        return None;
    }
    if text.contains('/') {
        return Exact::from_str(text).ok();
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i16>().ok().filter(|e| usize::from(e.unsigned_abs()) <= MAX_DIGITS)?;
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !after.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = BigInt::from_str(&format!("{before}{after}")).ok()?;
    Some(whole(digits) * Pow::pow(whole(10), i32::from(exponent) - after.len() as i32))
}

/// Reads a percentage from 0 to 100.
pub fn parse_percent(text: &str) -> Option<Exact> {
    parse(text).filter(|percent| !percent.is_negative() && *percent <= full())
}

/// The nearest float.
pub fn to_f64(mark: &Exact) -> f64 {
    mark.to_f64().unwrap_or(f64::NAN)
}

/// A mark for people: at most two decimals, without trailing zeros.
pub fn show(mark: &Exact) -> impl fmt::Display + use<> {
    let hundredths = (mark * full()).round();
    if hundredths.is_zero() { 0.0 } else { to_f64(&(hundredths / full())) }
}

/// Serde for a mark as exact text, such as `"200/3"`.
pub mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Exact;

    /// Writes the fraction.
    pub fn serialize<S: Serializer>(mark: &Exact, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(mark)
    }

    /// Reads the fraction.
    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Exact, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
