//! Types: inferring one from a value, and fitting a value to one.

use std::fmt;

use super::Value;

/// The type of an argument or a result.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    /// The language's usual integer.
    Int,
    /// An integer of 64 bits.
    Long,
    /// An integer of any size.
    BigInt,
    /// A double.
    Float,
    /// True or false.
    Bool,
    /// A character.
    Char,
    /// Text.
    String,
    /// A Racket symbol.
    Symbol,
    /// No result.
    Void,
    /// Items of one type.
    List(Box<Type>),
    /// Keys of one type and values of another.
    Map(Box<Type>, Box<Type>),
    /// A fixed number of items.
    Tuple(Vec<Type>),
    /// A value or null.
    Option(Box<Type>),
    /// Unknown or mixed. A language that requires types never meets it.
    Any,
}

impl Type {
    /// The types that hold no others, by their names in a `signature`.
    pub const SCALARS: [(&'static str, Type); 10] = [
        ("int", Self::Int),
        ("long", Self::Long),
        ("bigint", Self::BigInt),
        ("float", Self::Float),
        ("bool", Self::Bool),
        ("char", Self::Char),
        ("string", Self::String),
        ("symbol", Self::Symbol),
        ("void", Self::Void),
        ("any", Self::Any),
    ];

    /// `(list item)`.
    pub fn list(item: Type) -> Self {
        Self::List(Box::new(item))
    }

    /// `(map key value)`.
    pub fn map(key: Type, value: Type) -> Self {
        Self::Map(Box::new(key), Box::new(value))
    }

    /// `(option inner)`.
    pub fn option(inner: Type) -> Self {
        Self::Option(Box::new(inner))
    }

    /// Whether this type, or any inside it, passes `test`.
    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(inner) | Self::Option(inner) => inner.contains(test),
                Self::Map(key, value) => key.contains(test) || value.contains(test),
                Self::Tuple(items) => items.iter().any(|item| item.contains(test)),
                _ => false,
            }
    }

    /// The narrowest type that `value` fits.
    pub fn infer(value: &Value) -> Self {
        Self::infer_all(&[value])
    }

    /// The narrowest type that all of `values` fit.
    pub fn infer_all(values: &[&Value]) -> Self {
        let all = |test: fn(&Value) -> bool| values.iter().all(|value| test(value));
        let inside = |skip: usize, step: usize| {
            let children = values.iter().flat_map(|value| value.children().skip(skip).step_by(step));
            Self::infer_all(&children.collect::<Vec<_>>())
        };
        let Some(first) = values.first() else { return Self::Any };
        if values.iter().any(|value| matches!(value, Value::Null)) {
            let present: Vec<_> = values.iter().copied().filter(|value| **value != Value::Null).collect();
            return Self::option(Self::infer_all(&present));
        }
        let width = first.children().count();
        let is_row = |value: &&Value| matches!(value, Value::Tuple(items) if items.len() == width);
        match first {
            _ if all(|value| matches!(value, Value::Int(n) if i32::try_from(*n).is_ok())) => Self::Int,
            _ if all(|value| matches!(value, Value::Int(_))) => Self::Long,
            _ if all(|value| matches!(value, Value::Int(_) | Value::Big(_))) => Self::BigInt,
            _ if all(|value| value.to_f64().is_some()) => Self::Float,
            _ if all(|value| matches!(value, Value::Bool(_))) => Self::Bool,
            _ if all(|value| matches!(value, Value::Char(_))) => Self::Char,
            _ if all(|value| matches!(value, Value::String(_))) => Self::String,
            _ if all(|value| matches!(value, Value::Symbol(_))) => Self::Symbol,
            _ if all(|value| matches!(value, Value::Map(_))) => Self::map(inside(0, 2), inside(1, 2)),
            _ if values.iter().all(is_row) => {
                let column = |at| values.iter().filter_map(|row| row.items()?.get(at)).collect::<Vec<_>>();
                Self::Tuple((0..width).map(|at| Self::infer_all(&column(at))).collect())
            }
            _ if all(|value| value.items().is_some()) => Self::list(inside(0, 1)),
            _ => Self::Any,
        }
    }

    /// `value` in the shape that this type calls for: 2 as 2.0, a list as a tuple, `"a"` as a
    /// character, the key `"1"` as 1. An `int` has `int_bits`, or any size. The error says which
    /// part does not fit.
    pub fn fit(&self, value: &Value, int_bits: Option<u32>) -> Result<Value, String> {
        let misfit = || format!("{value} does not fit the type {self}");
        Ok(match (self, value) {
            (Self::Any, _)
            | (Self::Void | Self::Option(_), Value::Null)
            | (Self::Bool, Value::Bool(_))
            | (Self::Char, Value::Char(_))
            | (Self::String, Value::String(_))
            | (Self::Symbol, Value::Symbol(_)) => value.clone(),
            (Self::Option(inner), _) => inner.fit(value, int_bits)?,
            (Self::Int | Self::Long | Self::BigInt, Value::Float(number)) => {
                self.fit(&Value::whole(*number).ok_or_else(misfit)?, int_bits)?
            }
            (Self::Int | Self::Long | Self::BigInt, Value::Int(_) | Value::Big(_)) => {
                let bits =
                    if *self == Self::Long { Some(64) } else { int_bits.filter(|_| *self == Self::Int) };
                match (value, bits) {
                    (_, None) => value.clone(),
                    (Value::Int(n), Some(bits)) if matches!(n >> (bits.clamp(1, 64) - 1), 0 | -1) => {
                        value.clone()
                    }
                    (_, Some(bits)) => return Err(format!("{}, which has {bits} bits", misfit())),
                }
            }
            (Self::Float, Value::Float(_)) => value.clone(),
            (Self::Float, _) => Value::Float(value.to_f64().filter(|x| x.is_finite()).ok_or_else(misfit)?),
            (Self::Char, Value::String(text)) => Value::Char(text.parse().map_err(|_| misfit())?),
            (Self::List(item), Value::String(text)) if **item == Self::Char => {
                Value::List(text.chars().map(Value::Char).collect())
            }
            (Self::List(ty), Value::List(items) | Value::Tuple(items)) => {
                Value::List(items.iter().map(|item| ty.fit(item, int_bits)).collect::<Result<_, _>>()?)
            }
            (Self::Tuple(types), Value::List(items) | Value::Tuple(items)) if types.len() == items.len() => {
                let fitted = types.iter().zip(items).map(|(ty, item)| ty.fit(item, int_bits));
                Value::Tuple(fitted.collect::<Result<_, _>>()?)
            }
            (Self::Map(keys, values), Value::Map(entries)) => {
                let fit = |(key, value): &(Value, Value)| {
                    let key = keys.fit(key, int_bits).or_else(|why| {
                        keys.fit(&key.as_str().and_then(Value::from_key).ok_or(why)?, int_bits)
                    })?;
                    Ok((key, values.fit(value, int_bits)?))
                };
                Value::Map(entries.iter().map(fit).collect::<Result<_, String>>()?)
            }
            _ => return Err(misfit()),
        })
    }
}

/// As in a `signature`.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::List(item) => write!(out, "(list {item})"),
            Self::Map(key, value) => write!(out, "(map {key} {value})"),
            Self::Option(inner) => write!(out, "(option {inner})"),
            Self::Tuple(items) => {
                write!(out, "(tuple")?;
                items.iter().try_for_each(|item| write!(out, " {item}"))?;
                write!(out, ")")
            }
            _ => out.write_str(Self::SCALARS.iter().find(|(_, ty)| ty == self).map_or("", |(name, _)| name)),
        }
    }
}
