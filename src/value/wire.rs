//! The bytes that carry values to and from a driver.
//!
//! A value is a tag letter, a header, `;`, and for some tags a body.
//!
//! | Value | Bytes |
//! |---|---|
//! | null, true, false | `n;` `t;` `f;` |
//! | an integer of any size | `i-12;` |
//! | a float, as its IEEE bits | `d3ff0000000000000;` |
//! | a fraction in lowest terms | `q1/3;` |
//! | a character, by code point | `c955;` |
//! | a string, a symbol or an opaque object, by UTF-8 length | `s5;hello` `y3;abc` `o9;<a Point>` |
//! | a list, a tuple or a set, then that many values | `l2;` `u2;` `e2;` |
//! | a map, then that many pairs of key and value | `m2;` |

use std::io::Write;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::Value;

/// How deeply a value that is read may nest.
pub const MAX_DEPTH: usize = 500;

/// How many values one [`Reader`] yields, counting those inside others.
pub const MAX_VALUES: usize = 20_000_000;

/// Reading a fraction takes time quadratic in its length.
const MAX_FRACTION_DIGITS: usize = 100_000;

/// Why bytes are not a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// They stop part of the way through one.
    #[error("it is cut short")]
    Incomplete,
    /// They break the format.
    #[error("it is garbled")]
    Malformed,
    /// They pass [`MAX_DEPTH`].
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    /// They pass [`MAX_VALUES`], or hold an enormous fraction.
    #[error("it is too large")]
    TooLarge,
}

/// The bytes of each value in turn.
pub fn encode<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<u8> {
    let mut out = Vec::new();
    values.into_iter().for_each(|value| write(value, &mut out));
    out
}

/// Appends one value.
pub fn write(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => header('n', "", out),
        Value::Bool(truth) => header(if *truth { 't' } else { 'f' }, "", out),
        Value::Int(number) => header('i', number, out),
        Value::Big(digits) => header('i', digits, out),
        Value::Float(number) => header('d', format_args!("{:016x}", number.to_bits()), out),
        Value::Fraction(number) => header('q', number, out),
        Value::Char(character) => header('c', u32::from(*character), out),
        Value::String(text) => write_text('s', text, out),
        Value::Symbol(text) => write_text('y', text, out),
        Value::Opaque(text) => write_text('o', text, out),
        Value::List(items) => header('l', items.len(), out),
        Value::Tuple(items) => header('u', items.len(), out),
        Value::Set(items) => header('e', items.len(), out),
        Value::Map(entries) => header('m', entries.len(), out),
    }
    value.children().for_each(|child| write(child, out));
}

/// Appends a list of borrowed items.
pub fn write_list(items: &[Value], out: &mut Vec<u8>) {
    header('l', items.len(), out);
    items.iter().for_each(|item| write(item, out));
}

fn write_text(tag: char, text: &str, out: &mut Vec<u8>) {
    header(tag, text.len(), out);
    out.extend_from_slice(text.as_bytes());
}

fn header(tag: char, content: impl std::fmt::Display, out: &mut Vec<u8>) {
    write!(out, "{tag}{content};").expect("a vector takes every write");
}

/// Reads every value in `bytes`.
pub fn decode(bytes: &[u8]) -> Result<Vec<Value>, Error> {
    let mut reader = Reader::new(bytes);
    std::iter::from_fn(|| (!reader.rest().is_empty()).then(|| reader.value())).collect()
}

/// Reads values from untrusted bytes, one at a time.
#[derive(Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    allowance: usize,
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, allowance: MAX_VALUES }
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The next value.
    pub fn value(&mut self) -> Result<Value, Error> {
        self.nested(0)
    }

    fn nested(&mut self, depth: usize) -> Result<Value, Error> {
        let (tag, header) = self.header()?;
        if !b"luem".contains(&tag) {
            return self.scalar(tag, header);
        }
        if depth == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let count: usize = parse(header)?;
        // The count is only a claim, so nothing large is set aside on its word.
        let mut items = Vec::with_capacity(count.min(16));
        for _ in 0..count.saturating_mul(if tag == b'm' { 2 } else { 1 }) {
            items.push(self.nested(depth + 1)?);
        }
        Ok(collection(tag, items))
    }

    fn header(&mut self) -> Result<(u8, &'a str), Error> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Error::TooLarge)?;
        let end = self.rest.iter().position(|byte| *byte == b';').ok_or(Error::Incomplete)?;
        let (tag, header) = self.rest[..end].split_first().ok_or(Error::Malformed)?;
        self.rest = &self.rest[end + 1..];
        Ok((*tag, str::from_utf8(header).map_err(|_| Error::Malformed)?))
    }

    fn scalar(&mut self, tag: u8, header: &str) -> Result<Value, Error> {
        Ok(match (tag, header) {
            (b'n', "") => Value::Null,
            (b't' | b'f', "") => Value::Bool(tag == b't'),
            (b'i', _) => Value::integer(header).ok_or(Error::Malformed)?,
            (b'd', _) => {
                Value::Float(f64::from_bits(u64::from_str_radix(header, 16).map_err(|_| Error::Malformed)?))
            }
            (b'q', _) => fraction(header)?,
            (b'c', _) => {
                let code: i64 = parse(header)?;
                let character = u32::try_from(code).ok().and_then(char::from_u32);
                character.map_or_else(|| Value::Opaque(format!("<character {code}>")), Value::Char)
            }
            (b's' | b'y' | b'o', _) => {
                let (body, rest) = self.rest.split_at_checked(parse(header)?).ok_or(Error::Incomplete)?;
                self.rest = rest;
                // Not `files::decode`, which would drop a leading U+FEFF that is part of the value.
                let text = String::from_utf8_lossy(body).into_owned();
                match tag {
                    b's' => Value::String(text),
                    b'y' => Value::Symbol(text),
                    _ => Value::Opaque(text),
                }
            }
            _ => return Err(Error::Malformed),
        })
    }
}

fn parse<T: std::str::FromStr>(header: &str) -> Result<T, Error> {
    header.parse().map_err(|_| Error::Malformed)
}

fn collection(tag: u8, items: Vec<Value>) -> Value {
    match tag {
        b'l' => Value::List(items),
        b'u' => Value::Tuple(items),
        b'e' => Value::Set(items),
        _ => {
            let mut items = items.into_iter();
            Value::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect())
        }
    }
}

fn fraction(header: &str) -> Result<Value, Error> {
    if header.len() > MAX_FRACTION_DIGITS {
        return Err(Error::TooLarge);
    }
    let (above, below) = header.split_once('/').ok_or(Error::Malformed)?;
    let below: BigInt = parse(below)?;
    if !below.is_positive() {
        return Err(Error::Malformed);
    }
    Ok(BigRational::new_raw(parse(above)?, below).into())
}
