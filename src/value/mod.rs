//! Values and types that belong to no language, with one wire format and one comparison.

mod compare;
mod datum;
mod json;
mod native;
mod notation;
mod types;
pub mod wire;

use std::fmt;

use num_rational::BigRational;
use num_traits::ToPrimitive;

pub use compare::{Comparison, equal};
pub use json::members;
pub use notation::Notation;
pub use types::Type;

/// How deeply a value or a type in a suite may nest.
pub const MAX_WRITTEN_DEPTH: usize = 100;

/// An argument or a result. `==` is structural; marks are decided by [`Comparison`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing: `None`, `nil`, an empty option, or what a `void` function returns.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer that fits 64 bits.
    Int(i64),
    /// Any other integer, made by [`Value::integer`]. It stays in decimal, because converting a
    /// student's number to binary would take quadratic time.
    Big(String),
    /// A double.
    Float(f64),
    /// An exact number that is not whole, in lowest terms.
    Fraction(Box<BigRational>),
    /// A character.
    Char(char),
    /// Text.
    String(String),
    /// A Racket symbol.
    Symbol(String),
    /// The printed form of an object that is not plain data. It equals nothing.
    Opaque(String),
    /// A list, an array or a vector.
    List(Vec<Value>),
    /// A tuple, which equals a list of the same items.
    Tuple(Vec<Value>),
    /// Items in no order.
    Set(Vec<Value>),
    /// Keys with their values, in no order.
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// Reads a decimal integer of any size.
    pub fn integer(text: &str) -> Option<Self> {
        if let Ok(small) = text.parse() {
            return Some(Self::Int(small));
        }
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let sign = if text.starts_with('-') { "-" } else { "" };
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| Self::Big(format!("{sign}{}", digits.trim_start_matches('0'))))
    }

    /// Reads an integer exactly, or a finite decimal as the nearest float.
    pub fn number(text: &str) -> Option<Self> {
        Self::integer(text).or_else(|| text.parse().ok().filter(|x: &f64| x.is_finite()).map(Self::Float))
    }

    /// The nearest float, if this is a number.
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Big(digits) => digits.parse().ok(),
            Self::Float(number) => Some(*number),
            Self::Fraction(number) => number.to_f64(),
            _ => None,
        }
    }

    /// The items of a list or a tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The values directly inside this one: items, or keys and values in turn.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let (items, entries): (&[_], &[_]) = match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => (items, &[]),
            Self::Map(entries) => (&[], entries),
            _ => (&[], &[]),
        };
        items.iter().chain(entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// Whether an opaque object is anywhere in it.
    pub fn has_opaque(&self) -> bool {
        matches!(self, Self::Opaque(_)) || self.children().any(Self::has_opaque)
    }

    /// Visits every value that holds no others, stopping at the first error.
    pub fn try_for_each_scalar<E>(
        &mut self,
        visit: &mut impl FnMut(&mut Value) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                items.iter_mut().try_for_each(|item| item.try_for_each_scalar(visit))
            }
            Self::Map(entries) => entries.iter_mut().try_for_each(|(key, value)| {
                key.try_for_each_scalar(visit)?;
                value.try_for_each_scalar(visit)
            }),
            _ => visit(self),
        }
    }

    /// The integer that a whole float is.
    fn whole(number: f64) -> Option<Self> {
        (number.fract() == 0.0).then(|| Self::integer(&format!("{number:.0}")))?
    }
}

/// In [`Notation::PLAIN`], cut to fit a message.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Notation::PLAIN.brief(self))
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, i64 => Int, f64 => Float, char => Char, &str => String, String => String);

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<BigRational> for Value {
    fn from(number: BigRational) -> Self {
        let whole = number.is_integer().then(|| Self::integer(&number.numer().to_string()));
        whole.flatten().unwrap_or_else(|| Self::Fraction(Box::new(number)))
    }
}
