//! How Python writes types, values and functions.

use std::sync::Arc;

use super::Python;
use super::runtime::DRIVER;
use crate::language::function::{Abilities, Functions, Signature};
use crate::value::{Notation, Type, Value};

pub const NOTATION: Notation =
    Notation { null: "None", booleans: ["False", "True"], special, ..Notation::PLAIN };

fn special(value: &Value) -> Option<String> {
    match value {
        Value::Tuple(items) if items.len() == 1 => Some(format!("({},)", NOTATION.show(&items[0]))),
        Value::Set(items) if items.is_empty() => Some("set()".into()),
        Value::Float(number) if !number.is_finite() => Some(format!("float(\"{number}\")").to_lowercase()),
        _ => None,
    }
}

impl Functions for Python {
    fn abilities(&self) -> Abilities {
        Abilities::INFERRED
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        let of = |name: &str, types: Vec<&Type>| {
            let inner: Result<Vec<_>, _> = types.into_iter().map(|ty| self.type_name(ty)).collect();
            inner.map(|inner| format!("{name}[{}]", inner.join(", ")))
        };
        Ok(match ty {
            Type::Int | Type::Long | Type::BigInt => "int".into(),
            Type::Float => "float".into(),
            Type::Bool => "bool".into(),
            Type::Char | Type::String => "str".into(),
            Type::Void => "None".into(),
            Type::Any => "object".into(),
            Type::List(item) => of("list", vec![item])?,
            Type::Map(key, value) => of("dict", vec![key, value])?,
            Type::Tuple(items) => of("tuple", items.iter().collect())?,
            Type::Option(item) => format!("{} | None", self.type_name(item)?),
            Type::Symbol => return Err("Python has no symbols".into()),
        })
    }

    fn harness(&self, _signatures: &[Arc<Signature>]) -> String {
        DRIVER.iter().map(|(name, source)| format!("# _runtests/{name}\n{source}\n")).collect()
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let names: Vec<_> = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(format!("def {}:", self.call(&signature.function, &names)))
    }

    fn notation(&self) -> Notation {
        NOTATION
    }
}
