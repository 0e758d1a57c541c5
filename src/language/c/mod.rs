//! C and C++, built with GCC or Clang.

mod build;
mod calls;
mod link;
mod needs;
mod outline;
mod own_main;
mod own_names;
mod prelude;
mod prototypes;
mod returns;
mod search;
mod staff;
mod stub;
mod types;
mod units;

use super::compiled::{Compiled, Compiler, Definition, Description, Goal, Project, Source, Target, Workshop};
use super::function::{Call, Expected, InPlace, Signature};
use super::{Registry, Stop};
use crate::files::File;
use crate::value::{Type, Value};

pub(super) fn register(registry: &mut Registry) {
    registry.register(Compiled::language(Dialect::C));
    registry.register(Compiled::language(Dialect::Cpp));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    fn pick<T>(self, c: T, cpp: T) -> T {
        if self == Self::C { c } else { cpp }
    }
}

impl Compiler for Dialect {
    type Detail = search::Found;

    fn description(&self) -> &'static Description {
        self.pick(&types::C, &types::CPP)
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        Ok(types::conventional(*self, signature)?.to_string())
    }

    fn find(&self, project: &Project, signature: &Signature) -> Option<Definition<Self::Detail>> {
        search::find(*self, project, signature)
    }

    fn stub(&self, targets: &[Target<Self::Detail>]) -> String {
        stub::source(*self, targets)
    }

    fn build(&self, shop: &mut Workshop, goal: &Goal<Self::Detail>) -> Result<File, Stop> {
        match goal {
            Goal::Program => build::program(*self, shop),
            Goal::StaffMain(main) => staff::build(*self, shop, main),
            Goal::Functions(file, targets) => calls::build(*self, shop, *file, targets),
        }
    }

    /// The lengths of a returned array that has no other way to tell them, or the room for a string that
    /// must grow in place.
    fn request_extra(&self, call: &Call) -> Option<Value> {
        fn shape(value: &Value) -> Value {
            value.items().map_or(Value::Null, |items| Value::List(items.iter().map(shape).collect()))
        }
        let is_needed = call.signature.explicit_lengths
            && types::is_array(*self, &call.signature.returns, call.signature.returns_spelling.as_deref());
        Some(match &call.expected {
            Expected::Value(value) if is_needed => shape(value),
            Expected::Value(Value::String(text))
                if call.signature.in_place != InPlace::No
                    && call.arguments[0].as_str().is_some_and(|given| given.len() < text.len()) =>
            {
                Value::Int(text.len().next_power_of_two() as i64)
            }
            _ => Value::Null,
        })
    }

    fn conform(&self, value: Value, ty: &Type) -> Value {
        match (value, ty) {
            // C's own library gives truth and characters as an int.
            (Value::Int(number @ 0..=1), Type::Bool) if *self == Self::C => Value::Bool(number == 1),
            (Value::Int(code @ 0..=127), Type::Char) => Value::Char(char::from(code as u8)),
            (value, _) => value,
        }
    }

    fn check_need(&self, shop: &mut Workshop, name: &str) -> Result<(), Stop> {
        needs::check(*self, shop, name)
    }

    fn is_mismatch(&self, errors: &str) -> bool {
        calls::is_mismatch(errors)
    }

    fn is_broken(&self, shop: &mut Workshop, main: &Source, errors: &str) -> bool {
        staff::is_broken(*self, shop, main, errors)
    }

    fn check_scalar(&self, value: &Value) -> Result<(), String> {
        match value {
            Value::Char(letter) if !letter.is_ascii() => {
                Err(format!("a char cannot hold {value}: use a string"))
            }
            Value::String(text) if *self == Self::C && text.contains('\0') => {
                Err("a C string cannot hold a zero byte".into())
            }
            _ => Ok(()),
        }
    }
}
