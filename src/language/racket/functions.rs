//! Function cases: how values are written at each level, and calling the student's function.

use std::sync::Arc;

use super::case::{self, Ran};
use super::level::Level;
use super::stage;
use crate::language::function::{self, Abilities, Call, Functions, InPlace, Reply, Signature};
use crate::language::{Run, Stop};
use crate::record::CaseResult;
use crate::value::{Notation, Type, Value, wire};

const RACKET: Notation = Notation {
    null: "(void)",
    booleans: ["#f", "#t"],
    separator: " ",
    list: ["(list ", ")"],
    tuple: ["(list ", ")"],
    set: ["(set ", ")"],
    map: ["(hash ", ")"],
    entry: ["", " ", ""],
    special: |value| {
        scalar(value).or_else(|| short_list(value).and_then(|_| quoted(value)).map(|text| format!("'{text}")))
    },
};

const TEACHING: Notation = Notation { booleans: ["#false", "#true"], special: scalar, ..RACKET };

const BEGINNER: Notation = Notation {
    special: |value| match short_list(value) {
        Some(items) => {
            let conses: String = items.iter().map(|item| format!("(cons {} ", show_beginner(item))).collect();
            Some(format!("{conses}'(){}", ")".repeat(items.len())))
        }
        None => scalar(value),
    },
    ..TEACHING
};

/// A list's items, unless it has so many parts that only the plain form, which stops at a limit, will do.
fn short_list(value: &Value) -> Option<&[Value]> {
    fn fits(value: &Value, room: &mut usize) -> bool {
        room.checked_sub(1).inspect(|left| *room = *left).is_some()
            && value.children().all(|child| fits(child, room))
    }
    value.items().filter(|_| fits(value, &mut 1000))
}

fn show_beginner(value: &Value) -> String {
    Level::Beginner.notation().show(value)
}

/// The values that Racket writes in a way of its own.
fn scalar(value: &Value) -> Option<String> {
    Some(match value {
        Value::Symbol(name) if Level::Module.is_identifier(name) => format!("'{name}"),
        Value::Symbol(name) => format!("'|{name}|"),
        Value::Char(' ') => "#\\space".into(),
        Value::Char('\n') => "#\\newline".into(),
        Value::Char(other) if other.is_control() => format!("#\\u{:04X}", u32::from(*other)),
        Value::Char(other) => format!("#\\{other}"),
        Value::Float(number) if number.is_nan() => "+nan.0".into(),
        Value::Float(number) if number.is_infinite() => {
            if *number > 0.0 { "+inf.0" } else { "-inf.0" }.into()
        }
        Value::Map(entries) if entries.is_empty() => "(hash)".into(),
        _ if value.items()?.is_empty() => "'()".into(),
        _ => return None,
    })
}

/// A value as it is written after a quote, if it can be.
fn quoted(value: &Value) -> Option<String> {
    match value {
        Value::List(items) | Value::Tuple(items) => {
            Some(format!("({})", items.iter().map(quoted).collect::<Option<Vec<_>>>()?.join(" ")))
        }
        Value::Null | Value::Set(_) | Value::Map(_) | Value::Opaque(_) => None,
        _ => Some(Level::Module.notation().show(value).trim_start_matches('\'').into()),
    }
}

impl Functions for Level {
    fn abilities(&self) -> Abilities {
        let mutates = matches!(self, Self::Advanced | Self::Module);
        Abilities { characters: true, fractions: true, symbols: true, mutates, ..Abilities::INFERRED }
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        let applied = |name: &str, parts: &[&Type]| {
            let parts = parts.iter().map(|part| self.type_name(part)).collect::<Result<Vec<_>, _>>()?;
            Ok(format!("({name} {})", parts.join(" ")))
        };
        let name = match ty {
            Type::Int | Type::Long | Type::BigInt => "Integer",
            Type::Float => "Real",
            Type::Bool => "Boolean",
            Type::Char => "Char",
            Type::String => "String",
            Type::Symbol => "Symbol",
            Type::Void => "Void",
            Type::Any => "Any",
            Type::List(item) => return applied("Listof", &[item]),
            Type::Map(key, value) => return applied("HashTable", &[key, value]),
            Type::Tuple(parts) => return applied("List", &parts.iter().collect::<Vec<_>>()),
            Type::Option(inner) => return applied("Option", &[inner]),
        };
        Ok(name.into())
    }

    fn harness(&self, _signatures: &[Arc<Signature>]) -> String {
        include_str!("driver/call.rkt").into()
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let names: Vec<_> = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(format!("(define {} ...)", self.call(&signature.function, &names)))
    }

    fn call(&self, function: &str, arguments: &[String]) -> String {
        format!("({function}{})", arguments.iter().map(|argument| format!(" {argument}")).collect::<String>())
    }

    fn notation(&self) -> Notation {
        match self {
            Self::Module => RACKET,
            Self::Beginner => BEGINNER,
            _ => TEACHING,
        }
    }

    fn literal(&self, value: &Value, ty: &Type) -> String {
        self.notation().show(&with_none(value.clone(), ty, &Value::Null, &false.into()))
    }

    fn is_identifier(&self, name: &str) -> bool {
        let is_delimiter =
            |character: char| character.is_whitespace() || "()[]{}\",'`;|\\".contains(character);
        !name.is_empty()
            && !name.starts_with('#')
            && !name.contains(is_delimiter)
            && Value::number(name).is_none()
    }
}

/// `value`, with `to` for each `from` that is an empty option. Racket's is `#false`, wherever that
/// cannot be mistaken for a value.
fn with_none(value: Value, ty: &Type, from: &Value, to: &Value) -> Value {
    let inside = |value, ty| with_none(value, ty, from, to);
    match (value, ty) {
        (value, Type::Option(inner)) if matches!(**inner, Type::Bool | Type::Any) => value,
        (value, Type::Option(_)) if value == *from => to.clone(),
        (value, Type::Option(inner)) => inside(value, inner),
        (Value::List(items), Type::List(item)) => {
            Value::List(items.into_iter().map(|one| inside(one, item)).collect())
        }
        (Value::List(items) | Value::Tuple(items), Type::Tuple(parts)) if items.len() == parts.len() => {
            Value::List(items.into_iter().zip(parts).map(|(item, part)| inside(item, part)).collect())
        }
        (Value::Map(entries), Type::Map(_, item)) => {
            Value::Map(entries.into_iter().map(|(key, one)| (key, inside(one, item))).collect())
        }
        (value, _) => value,
    }
}

/// Runs a function case.
pub fn run(run: &mut Run, level: Level) -> Result<CaseResult, Stop> {
    let call = Call::of(run)?;
    let (signature, none) = (&call.signature, Value::Bool(false));
    let typed = call.arguments.iter().zip(&signature.parameters);
    let arguments =
        typed.map(|(value, parameter)| with_none(value.clone(), &parameter.ty, &Value::Null, &none));
    let request = Call { arguments: arguments.collect(), ..call.clone() }.request();
    let Ran { job, mut outcome, notes } = case::run_loaded(run, level, "call", &request)?;

    let checked = match signature.parameters.first() {
        Some(first) if signature.in_place == InPlace::Argument => &first.ty,
        _ => &signature.returns,
    };
    if checked.contains(&|part| matches!(part, Type::Option(_)))
        && let Ok(reply) = Reply::read(&outcome.result)
    {
        outcome.result =
            wire::encode(&[reply.tag.into(), with_none(reply.value, checked, &none, &Value::Null)]);
    }
    let result = function::judge(run, &stage::likely_level(run, level)?, &job, &outcome)?;
    Ok(CaseResult { notes, ..result })
}
