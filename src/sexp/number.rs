//! Which atoms Racket takes for numbers, and their exact values.

use num_bigint::BigInt;

use crate::mark::{self, Exact};

const EXPONENT_MARKS: [char; 10] = ['e', 'd', 'f', 's', 'l', 'E', 'D', 'F', 'S', 'L'];

/// Separates prefixes such as `#e` and `#x` from a number, giving its radix.
fn without_prefixes(mut text: &str) -> Option<(u32, &str)> {
    let (mut radix, mut exactness) = (None, None);
    while let Some(rest) = text.strip_prefix('#') {
        let repeated = match rest.bytes().next()?.to_ascii_lowercase() {
            b'e' | b'i' => exactness.replace(()).is_some(),
            b'b' => radix.replace(2).is_some(),
            b'o' => radix.replace(8).is_some(),
            b'd' => radix.replace(10).is_some(),
            b'x' => radix.replace(16).is_some(),
            _ => return None,
        };
        if repeated {
            return None;
        }
        text = &rest[1..];
    }
    Some((radix.unwrap_or(10), text))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn is_real_in(radix: u32, text: &str) -> bool {
    let digits = |text: &str| text.chars().all(|c| c.is_digit(radix));
    let integer = |text: &str| !text.is_empty() && digits(text);
    let body = unsigned(text);
    if body.len() < text.len()
        && ["inf.0", "nan.0", "inf.f", "nan.f"].iter().any(|s| body.eq_ignore_ascii_case(s))
    {
        return true;
    }
    let (mantissa, exponent) =
        body.split_once(|c: char| EXPONENT_MARKS.contains(&c) && !c.is_digit(radix)).unwrap_or((body, "0"));
    integer(unsigned(exponent))
        && match (mantissa.split_once('/'), mantissa.split_once('.')) {
            (Some((above, below)), _) => integer(above) && integer(below),
            (_, Some((before, after))) => mantissa.len() > 1 && digits(before) && digits(after),
            _ => integer(mantissa),
        }
}

/// Whether `text` spells a real number.
pub fn is_real(text: &str) -> bool {
    without_prefixes(text).is_some_and(|(radix, text)| is_real_in(radix, text))
}

/// Whether `text` spells a complex number, such as `1+2i`, `-i` or `1@2`.
pub fn is_complex(text: &str) -> bool {
    let Some((radix, text)) = without_prefixes(text) else { return false };
    if let Some((magnitude, angle)) = text.split_once('@') {
        return is_real_in(radix, magnitude) && is_real_in(radix, angle);
    }
    let Some(text) = text.strip_suffix(['i', 'I']) else { return false };
    // The imaginary part starts at the last sign, or at the one before if it has an exponent.
    text.rmatch_indices(['+', '-']).take(2).any(|(at, _)| {
        let (real, imaginary) = text.split_at(at);
        (real.is_empty() || is_real_in(radix, real)) && (imaginary.len() == 1 || is_real_in(radix, imaginary))
    })
}

/// The value of a finite real number.
pub fn exact(text: &str) -> Option<Exact> {
    match without_prefixes(text)? {
        (10, text) => mark::parse(text).or_else(|| mark::parse(&text.replace(EXPONENT_MARKS, "e"))),
        (radix, text) => BigInt::parse_bytes(text.as_bytes(), radix).map(mark::whole),
    }
}
