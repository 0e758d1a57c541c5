//! What a type's spelling in `cases.json` says beyond its [`Type`].

use std::sync::LazyLock;

use regex::Regex;

use super::interface::{Abilities, Functions};
use crate::value::{Type, Value};

/// The start of a set's type. Only an outermost set is known.
static SET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\s*(const\s+)?[\w:.]*?\b(hash|tree|linkedhash|sorted|unordered_|frozen)?set\b")
        .expect("the pattern is valid")
});

/// The type that is spelled. A set has the type of a list.
pub fn read(functions: &dyn Functions, spelling: &str) -> Result<Type, String> {
    let read = |spelling: &str| Type::from_native(spelling, &|name| functions.native_type(name));
    read(spelling).or_else(|why| {
        read(&SET.replace(spelling, "list")).ok().filter(|_| functions.abilities().sets).ok_or(why)
    })
}

/// JSON can write a set or a tuple only as a list. Python's `tuple` need not say what it holds.
pub fn shaped(abilities: Abilities, value: Value, spelling: &Option<String>) -> Value {
    match (value, spelling) {
        (Value::List(items), Some(spelling)) if abilities.sets && SET.is_match(spelling) => Value::Set(items),
        (Value::List(items), Some(spelling)) if spelling.to_lowercase().starts_with("tuple") => {
            Value::Tuple(items)
        }
        (value, _) => value,
    }
}

/// An `int*` that is given one number points to that number.
pub fn pointee(ty: Type, value: &Value, spelling: &Option<String>) -> Type {
    let is_pointer = spelling.as_ref().is_some_and(|spelling| spelling.trim_end().ends_with('*'));
    match ty {
        Type::List(item) if is_pointer && (value.to_f64().is_some() || matches!(value, Value::Bool(_))) => {
            *item
        }
        ty => ty,
    }
}

/// A spelling such as `String`, `char*` or Java's `Integer` has no way to say that null is allowed.
pub fn is_nullable(abilities: Abilities, ty: &Type, spelling: &Option<String>) -> bool {
    let Some(spelling) = spelling else { return false };
    let is_boxed = abilities.nulls && spelling.starts_with(char::is_uppercase);
    !abilities.requires_types || is_boxed || matches!(ty, Type::String | Type::List(_) | Type::Map(..))
}

/// Whether it has a float of 32 bits.
pub fn is_single_precision(spelling: &Option<String>) -> bool {
    let mut words = spelling.iter().flat_map(|spelling| spelling.split(|c: char| !c.is_alphanumeric()));
    words.any(|word| ["float", "Float", "float32", "f32"].contains(&word))
}
