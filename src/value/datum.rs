//! Values and types as `cases.ss` and `signature` write them.

use std::collections::HashSet;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{MAX_WRITTEN_DEPTH, Type, Value, wire};
use crate::sexp::{Datum, Problem, Shape};

const VALUES: &str = "a value is a number, a \"string\", a character, #t, #f, null, a list, (map (KEY VALUE)...) or (symbol S)";
const TYPES: &str =
    "the types are int long bigint float bool char string void (list T) (map K V) (tuple T...) (option T)";

impl Value {
    /// Reads a value of `cases.ss`.
    pub fn from_datum(datum: &Datum) -> Result<Self, Problem> {
        value(datum, 0)
    }
}

impl Type {
    /// Reads a type of a `signature`.
    pub fn from_datum(datum: &Datum) -> Result<Self, Problem> {
        ty(datum, 0)
    }
}

fn deeper(datum: &Datum, depth: usize) -> Result<usize, Problem> {
    if depth == MAX_WRITTEN_DEPTH {
        return Err(datum.problem(format!("this is nested more than {MAX_WRITTEN_DEPTH} deep")));
    }
    Ok(depth + 1)
}

fn value(datum: &Datum, depth: usize) -> Result<Value, Problem> {
    let read = match &datum.shape {
        Shape::List(items) => return compound(datum, items, deeper(datum, depth)?),
        Shape::String(text) => Some(text.as_str().into()),
        Shape::Char(character) => Some(Value::Char(*character)),
        Shape::Number => number(datum.span.text()),
        _ if datum.symbol() == Some("null") => Some(Value::Null),
        _ => datum.boolean().map(Value::Bool),
    };
    read.ok_or_else(|| datum.problem(format!("`{}` is not a value", datum.span.text())).help(VALUES))
}

fn compound(datum: &Datum, items: &[Datum], depth: usize) -> Result<Value, Problem> {
    let each = |items: &[Datum]| items.iter().map(|item| value(item, depth)).collect::<Result<_, _>>();
    match (items.first().and_then(Datum::symbol), items) {
        (Some("symbol"), [_, name]) => match name.text() {
            Some(name) => Ok(Value::Symbol(name.into())),
            None => Err(name.problem("a symbol's name cannot be a list")),
        },
        (Some("quote"), [_, quoted]) => match quoted.symbol() {
            Some(name) => Ok(Value::Symbol(name.into())),
            None => value(quoted, depth),
        },
        (Some("map"), [_, entries @ ..]) => {
            let mut keys = HashSet::new();
            let entry = |entry: &Datum| {
                let Some([key, item]) = entry.list() else {
                    return Err(entry.problem("an entry of a map is (KEY VALUE)"));
                };
                let read = frozen(value(key, depth)?);
                if !keys.insert(wire::encode([&read])) {
                    return Err(key.problem("this key is in the map twice"));
                }
                Ok((read, value(item, depth)?))
            };
            entries.iter().map(entry).collect::<Result<_, _>>().map(Value::Map)
        }
        (Some("list"), [_, rest @ ..]) => each(rest).map(Value::List),
        (Some("tuple"), [_, rest @ ..]) => each(rest).map(Value::Tuple),
        (Some("set"), [_, rest @ ..]) => {
            each(rest).map(|items: Vec<_>| Value::Set(items.into_iter().map(frozen).collect()))
        }
        (Some("raises"), _) => Err(datum
            .problem("this is not a value")
            .help("write (raises), alone, in place of a case's result")),
        _ => each(items).map(Value::List),
    }
}

/// A list becomes a tuple as a key or in a set, since Python allows only that there.
fn frozen(value: Value) -> Value {
    match value {
        Value::List(items) | Value::Tuple(items) => Value::Tuple(items.into_iter().map(frozen).collect()),
        other => other,
    }
}

fn number(text: &str) -> Option<Value> {
    if let Some(plain) = Value::number(text) {
        return Some(plain);
    }
    let text = text.to_ascii_lowercase();
    let radix = |digits: &str, radix| {
        BigInt::parse_bytes(digits.as_bytes(), radix).map(|whole| BigRational::from(whole).into())
    };
    match (text.as_str(), text.split_at_checked(2)) {
        ("+inf.0", _) => Some(Value::Float(f64::INFINITY)),
        ("-inf.0", _) => Some(Value::Float(f64::NEG_INFINITY)),
        ("+nan.0" | "-nan.0", _) => Some(Value::Float(f64::NAN)),
        (_, Some(("#i", rest))) => number(rest)?.to_f64().map(Value::Float),
        (_, Some(("#e", rest))) => crate::mark::parse(rest).map(Value::from),
        (_, Some(("#d", rest))) => number(rest),
        (_, Some(("#x", rest))) => radix(rest, 16),
        (_, Some(("#o", rest))) => radix(rest, 8),
        (_, Some(("#b", rest))) => radix(rest, 2),
        _ => text.parse::<BigRational>().ok().map(Value::from),
    }
}

fn ty(datum: &Datum, depth: usize) -> Result<Type, Problem> {
    let unknown = || datum.problem(format!("`{}` is not a type", datum.span.text())).help(TYPES);
    let Some([head, rest @ ..]) = datum.list() else {
        let found = Type::SCALARS.into_iter().find(|(name, _)| datum.symbol() == Some(name));
        return found.map(|(_, ty)| ty).ok_or_else(unknown);
    };
    let depth = deeper(datum, depth)?;
    let inner = |item: &Datum| match ty(item, depth)? {
        Type::Void => Err(item.problem("void can only be a function's whole result")),
        other => Ok(other),
    };
    match (head.symbol(), rest) {
        (Some("list"), [item]) => Ok(Type::list(inner(item)?)),
        (Some("option"), [item]) => Ok(Type::option(inner(item)?)),
        (Some("map"), [key, value]) => Ok(Type::map(inner(key)?, inner(value)?)),
        (Some("tuple"), [_, ..]) => rest.iter().map(inner).collect::<Result<_, _>>().map(Type::Tuple),
        _ => Err(unknown()),
    }
}
