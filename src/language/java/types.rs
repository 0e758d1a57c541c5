//! Java's spelling of types and values, and the types as its driver reads them.

use std::sync::Arc;

use super::{Java, jdk};
use crate::language::function::{Abilities, Functions, InPlace, Signature};
use crate::value::{Notation, Type, Value};

impl Java {
    /// The spelling that can go between `<` and `>`.
    fn boxed(&self, ty: &Type) -> Result<String, String> {
        Ok(match ty {
            Type::Int => "Integer".into(),
            Type::Long => "Long".into(),
            Type::Float => "Double".into(),
            Type::Bool => "Boolean".into(),
            Type::Char => "Character".into(),
            Type::List(item) => format!("List<{}>", self.boxed(item)?),
            Type::Void => return Err("in Java, only a result can be void".into()),
            _ => self.type_name(ty)?,
        })
    }

    fn boxed_literal(&self, value: &Value, ty: &Type) -> String {
        match (value, ty) {
            (Value::List(items), Type::List(item)) => {
                let items = items.iter().map(|value| self.boxed_literal(value, item));
                format!("new ArrayList<>(List.of({}))", joined(items))
            }
            _ => self.literal(value, ty),
        }
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Unicode escapes are read before anything else, so a line end or a quote cannot be one.
fn quoted(text: &str, quote: char) -> String {
    let escape = |letter: char| match letter {
        '\n' => "\\n".into(),
        '\\' | '"' | '\'' => format!("\\{letter}"),
        '\0'..' ' => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
}

impl Functions for Java {
    fn abilities(&self) -> Abilities {
        Abilities { nulls: true, sets: true, ..Abilities::DECLARED }
    }

    fn native_type(&self, name: &str) -> Option<Type> {
        (name == "Object").then_some(Type::Any)
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        Ok(match ty {
            Type::Int => "int".into(),
            Type::Long => "long".into(),
            Type::BigInt => "BigInteger".into(),
            Type::Float => "double".into(),
            Type::Bool => "boolean".into(),
            Type::Char => "char".into(),
            Type::String => "String".into(),
            Type::Void => "void".into(),
            Type::List(item) => {
                let (list, item) = (self.boxed(ty)?, self.type_name(item)?);
                // Java has no arrays of a generic type.
                if item.contains('<') { list } else { format!("{item}[]") }
            }
            Type::Map(key, value) => format!("Map<{}, {}>", self.boxed(key)?, self.boxed(value)?),
            Type::Tuple(items) => {
                items.iter().try_for_each(|item| self.boxed(item).map(drop))?;
                "List<Object>".into()
            }
            Type::Option(inner) => format!("Optional<{}>", self.boxed(inner)?),
            Type::Any => "Object".into(),
            Type::Symbol => return Err(format!("Java has no type for `{ty}`")),
        })
    }

    fn harness(&self, _signatures: &[Arc<Signature>]) -> String {
        jdk::DRIVER.map(|(name, text)| format!("// {name}\n{text}")).join("\n")
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let spell = |ty, spelling: &Option<String>| {
            let own = self.type_name(ty)?;
            let is_java = |text: &&String| !["integer", "string", "bool"].contains(&text.as_str());
            Ok::<_, String>(spelling.as_ref().filter(is_java).cloned().unwrap_or(own))
        };
        let mut parameters = Vec::new();
        for parameter in &signature.parameters {
            parameters.push(format!("{} {}", spell(&parameter.ty, &parameter.spelling)?, parameter.name));
        }
        let returns = match signature.in_place {
            InPlace::Argument => "void".into(),
            _ => spell(&signature.returns, &signature.returns_spelling)?,
        };
        Ok(format!("{returns} {}", self.call(&signature.function, &parameters)))
    }

    fn notation(&self) -> Notation {
        Notation { entry: ["", "=", ""], ..Notation::PLAIN }
    }

    fn literal(&self, value: &Value, ty: &Type) -> String {
        match (value, ty) {
            (Value::Null, Type::Option(_)) => "Optional.empty()".into(),
            (_, Type::Option(inner)) => format!("Optional.of({})", self.boxed_literal(value, inner)),
            (Value::Int(number), Type::Long) => format!("{number}L"),
            (Value::Int(_) | Value::Big(_), Type::BigInt) => {
                format!("new BigInteger(\"{}\")", Notation::PLAIN.show(value))
            }
            (Value::Float(number), _) if !number.is_finite() => {
                format!("({:?} / 0)", if number.is_nan() { 0.0 } else { number.signum() })
            }
            (Value::Float(number), _) => format!("{number:?}"),
            (Value::Char(letter), _) => quoted(&letter.to_string(), '\''),
            (Value::String(text), _) => quoted(text, '"'),
            (Value::List(items), Type::List(item)) => match self.type_name(ty) {
                Ok(array) if array.ends_with("[]") => {
                    format!("new {array}{{{}}}", joined(items.iter().map(|value| self.literal(value, item))))
                }
                _ => self.boxed_literal(value, ty),
            },
            (Value::Tuple(items) | Value::List(items), Type::Tuple(types)) => {
                let items = items.iter().zip(types).map(|(value, ty)| self.boxed_literal(value, ty));
                format!("List.<Object>of({})", joined(items))
            }
            (Value::Map(entries), Type::Map(keys, values)) => {
                let entry = |(key, value): &(Value, Value)| {
                    format!(
                        "Map.entry({}, {})",
                        self.boxed_literal(key, keys),
                        self.boxed_literal(value, values)
                    )
                };
                format!("new HashMap<>(Map.ofEntries({}))", joined(entries.iter().map(entry)))
            }
            _ => Notation::PLAIN.show(value),
        }
    }

    fn check_scalar(&self, value: &Value) -> Result<(), String> {
        match value {
            Value::Char(letter) if letter.len_utf16() > 1 => Err(format!("a Java char cannot hold {letter}")),
            _ => Ok(()),
        }
    }

    fn is_identifier(&self, name: &str) -> bool {
        super::source::is_identifier(name)
    }
}

/// A type as the driver's `Shape` reads it: its kind, and then its parts.
pub fn shape(ty: &Type, spelling: Option<&str>) -> Value {
    let is_small = |text: &str| ["short", "byte"].iter().any(|word| text.to_lowercase().contains(word));
    let (kind, parts): (String, Vec<&Type>) = match ty {
        Type::Int if spelling.is_some_and(is_small) => ("small".into(), Vec::new()),
        Type::List(item) => ("list".into(), vec![item]),
        Type::Option(inner) => ("option".into(), vec![inner]),
        Type::Map(key, value) => ("map".into(), vec![key, value]),
        Type::Tuple(items) => ("tuple".into(), items.iter().collect()),
        scalar => (scalar.to_string(), Vec::new()),
    };
    Value::List(
        std::iter::once(kind.into()).chain(parts.into_iter().map(|part| shape(part, spelling))).collect(),
    )
}
