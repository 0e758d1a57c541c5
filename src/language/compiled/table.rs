//! A language's spelling of types and literals, as a table.

use crate::language::function::Signature;
use crate::value::{Type, Value};

/// How a type that holds others is written.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The type, with `$` for the types inside. A map has `$K` and `$V` instead, and a tuple may have
    /// `$F` for numbered fields: `F0 int; F1 string`.
    pub name: &'static str,
    /// A value, with `$V` for its items and `$T` for its type.
    pub literal: &'static str,
}

/// Types and literals. A type that is left out is one that the language lacks.
#[derive(Debug)]
pub struct Table {
    /// The types that hold no others.
    pub scalars: &'static [(Type, Shape)],
    /// A list.
    pub list: Option<Shape>,
    /// A map.
    pub map: Option<Shape>,
    /// A tuple.
    pub tuple: Option<Shape>,
    /// An option, and one that holds a value.
    pub option: Option<Shape>,
    /// A map's entry, with `$K` and `$V`.
    pub entry: &'static str,
    /// An empty option.
    pub null: &'static str,
    /// False, then true.
    pub booleans: [&'static str; 2],
    /// Infinity, then NaN.
    pub non_finite: [&'static str; 2],
    /// The escape for a character that does not show, between these quotes.
    pub escape: fn(char, char) -> String,
}

impl Shape {
    /// A type whose values need nothing around them.
    pub const fn plain(name: &'static str) -> Self {
        Self { name, literal: "$V" }
    }

    /// A row of the table.
    pub const fn of(name: &'static str, literal: &'static str) -> Option<Self> {
        Some(Self { name, literal })
    }
}

impl Table {
    fn shape(&self, ty: &Type) -> Result<Shape, String> {
        let (shape, what) = match ty {
            Type::List(_) => (self.list, "lists"),
            Type::Map(..) => (self.map, "maps"),
            Type::Tuple(items) if !(2..=6).contains(&items.len()) => {
                (None, "tuples but those of 2 to 6 items")
            }
            Type::Tuple(_) => (self.tuple, "tuples"),
            Type::Option(_) => (self.option, "options"),
            _ => (self.scalars.iter().find(|(known, _)| known == ty).map(|(_, shape)| *shape), "such type"),
        };
        shape.ok_or_else(|| format!("it has no {what}"))
    }

    /// The name of a type, or why there is none.
    pub fn name(&self, ty: &Type) -> Result<String, String> {
        let name = self.shape(ty)?.name;
        let inside =
            |ty: &Type| if *ty == Type::Void { Err("nothing can hold a void".into()) } else { self.name(ty) };
        Ok(match ty {
            Type::List(inner) | Type::Option(inner) => name.replace('$', &inside(inner)?),
            Type::Map(key, value) => name.replace("$K", &inside(key)?).replace("$V", &inside(value)?),
            Type::Tuple(items) => {
                let names = items.iter().map(inside).collect::<Result<Vec<_>, String>>()?;
                let fields: Vec<_> =
                    names.iter().enumerate().map(|(at, name)| format!("F{at} {name}")).collect();
                name.replace("$F", &fields.join("; ")).replace('$', &names.join(", "))
            }
            _ => name.into(),
        })
    }

    /// The names of a signature's parameter types.
    pub fn parameters(&self, signature: &Signature) -> Result<Vec<String>, String> {
        signature.parameters.iter().map(|parameter| self.name(&parameter.ty)).collect()
    }

    /// Source code for a value that fits `ty`.
    pub fn literal(&self, value: &Value, ty: &Type) -> String {
        let join = |items: Vec<String>| items.join(", ");
        let items = value.children();
        let body = match (value, ty) {
            (Value::Null, _) => return self.null.into(),
            (_, Type::Option(inner)) => self.literal(value, inner),
            (_, Type::List(inner)) => join(items.map(|item| self.literal(item, inner)).collect()),
            (_, Type::Tuple(types)) => {
                join(items.zip(types).map(|(item, ty)| self.literal(item, ty)).collect())
            }
            (Value::Map(entries), Type::Map(keys, values)) => {
                let (before, after) = self.entry.split_once("$V").unwrap_or_default();
                let entry = |(key, value): &(Value, Value)| {
                    before.replace("$K", &self.literal(key, keys)) + &self.literal(value, values) + after
                };
                join(entries.iter().map(entry).collect())
            }
            (Value::Bool(truth), _) => self.booleans[usize::from(*truth)].into(),
            (Value::Char(letter), _) => self.quoted(&letter.to_string(), '\''),
            (Value::String(text), _) => self.quoted(text, '"'),
            (Value::Float(number), _) if number.is_finite() => format!("{number:?}"),
            (Value::Float(number), _) => {
                format!(
                    "{}{}",
                    if *number < 0.0 { "-" } else { "" },
                    self.non_finite[usize::from(number.is_nan())]
                )
            }
            (Value::Big(digits), _) => digits.clone(),
            _ => value.to_string(),
        };
        let template = self.shape(ty).map_or("$V", |shape| shape.literal);
        template.replace("$T", &self.name(ty).unwrap_or_default()).replace("$V", &body)
    }

    fn quoted(&self, text: &str, quote: char) -> String {
        let mut out = String::from(quote);
        for letter in text.chars() {
            match letter {
                '\n' => out += "\\n",
                '\t' => out += "\\t",
                _ if letter == quote || letter == '\\' => out.extend(['\\', letter]),
                _ if !"'\"".contains(letter) && letter.escape_debug().len() > 1 => {
                    out += &(self.escape)(letter, quote)
                }
                _ => out.push(letter),
            }
        }
        out.push(quote);
        out
    }
}
