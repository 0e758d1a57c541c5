//! What a language adds in order to have function cases.

use std::sync::Arc;

use super::call::Signature;
use crate::value::{Notation, Type, Value};

/// What a language's functions can take and do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// Whether a suite must give types.
    pub requires_types: bool,
    /// The size of its usual integer; none for any size.
    pub int_bits: Option<u32>,
    /// Whether it has characters. If not, they become strings.
    pub characters: bool,
    /// Whether it has exact fractions. If not, they become floats.
    pub fractions: bool,
    /// Whether it has symbols. If not, they are a suite error.
    pub symbols: bool,
    /// Whether a function can raise. If not, `(raises)` is a suite error.
    pub raises: bool,
    /// Whether a function can change its argument. If not, `in-place` is a suite error.
    pub mutates: bool,
    /// Whether its usual map turns keys into strings, as a JavaScript object does.
    pub text_keys: bool,
    /// Whether a string, a list or a map may be null, which a type in `cases.json` cannot say.
    pub nulls: bool,
    /// Whether `cases.json` may give an argument or a result the type of a set.
    pub sets: bool,
}

impl Abilities {
    /// A typical interpreted language.
    pub const INFERRED: Self = Self {
        requires_types: false,
        int_bits: None,
        characters: false,
        fractions: false,
        symbols: false,
        raises: true,
        mutates: true,
        text_keys: false,
        nulls: true,
        sets: true,
    };

    /// A typical compiled language.
    pub const DECLARED: Self = Self {
        requires_types: true,
        int_bits: Some(32),
        characters: true,
        nulls: false,
        sets: false,
        ..Self::INFERRED
    };
}

/// What a language that can call functions adds.
pub trait Functions: Send + Sync {
    /// What its functions can take and do.
    fn abilities(&self) -> Abilities;

    /// Its spelling of a type, or why it has none, which becomes a suite error.
    fn type_name(&self, ty: &Type) -> Result<String, String>;

    /// The source of the driver that calls functions with these signatures.
    fn harness(&self, signatures: &[Arc<Signature>]) -> String;

    /// The header of the function as a student would write it, for messages and prompts. An error
    /// says why the language can have no such function, and becomes a suite error.
    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let names: Vec<_> = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(self.call(&signature.function, &names))
    }

    /// A call, from the text of its arguments.
    fn call(&self, function: &str, arguments: &[String]) -> String {
        format!("{function}({})", arguments.join(", "))
    }

    /// How values are written in reports.
    fn notation(&self) -> Notation {
        Notation::PLAIN
    }

    /// Source code for a value that fits `ty`.
    fn literal(&self, value: &Value, _ty: &Type) -> String {
        self.notation().show(value)
    }

    /// What a type's name in `cases.json` means here, where languages disagree.
    fn native_type(&self, _name: &str) -> Option<Type> {
        None
    }

    /// Refuses a number, character or string that the language cannot hold.
    fn check_scalar(&self, _value: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Whether a function may have this name.
    fn is_identifier(&self, name: &str) -> bool {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|character| character.is_alphanumeric() || character == '_')
    }
}

/// `value` as the language would hold it at the type `ty`, or why it cannot.
pub fn adapt(functions: &dyn Functions, value: &Value, ty: &Type) -> Result<Value, String> {
    let abilities = functions.abilities();
    let mut fitted = ty.fit(value, abilities.int_bits)?;
    fitted.try_for_each_scalar(&mut |scalar| {
        match scalar {
            Value::Char(character) if !abilities.characters => *scalar = character.to_string().into(),
            Value::Fraction(_) if !abilities.fractions => {
                *scalar = scalar.to_f64().unwrap_or(f64::NAN).into()
            }
            Value::Symbol(_) if !abilities.symbols => return Err("this language has no symbols".into()),
            _ => {}
        }
        functions.check_scalar(scalar)
    })?;
    Ok(fitted)
}
