//! One call of a student's function, ready to run.

use std::sync::Arc;

use super::interface::Functions;
use crate::language::{Run, Stop};
use crate::record::Reason;
use crate::value::{Comparison, Type, Value, wire};

/// What is checked after a call. The numbers are those of `cases.json` and of the request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InPlace {
    /// The result.
    #[default]
    No = 0,
    /// The first argument. Any result is ignored.
    Argument = 1,
    /// The result, or the first argument if nothing is returned.
    Either = 2,
}

/// One of a function's parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Parameter {
    /// Its name in `cases.json`, or else `arg1`, `arg2` and so on. It is for people, and need not
    /// be an identifier.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its type as `cases.json` spells it.
    pub spelling: Option<String>,
}

/// All that a harness must know of a call, which is all but its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Signature {
    /// The function's name.
    pub function: String,
    /// Its parameters. A type that the suite does not give is inferred from the leaf's cases.
    pub parameters: Vec<Parameter>,
    /// Its result. For an `inplace` of `"1"` in `cases.json`, which does not say, it is void.
    pub returns: Type,
    /// Its result's type as `cases.json` spells it.
    pub returns_spelling: Option<String>,
    /// What is checked.
    pub in_place: InPlace,
    /// Whether it follows the C conventions of `cases.json`: an array's length is a parameter of
    /// its own, and a returned array has [`Call::expected_length`] items.
    pub explicit_lengths: bool,
}

impl Signature {
    /// The type and spelling of what is compared: the result's, or the first parameter's.
    pub fn checked(&self) -> (&Type, &Option<String>) {
        match (self.in_place, &self.returns, self.parameters.first()) {
            (InPlace::Argument, _, Some(first)) | (InPlace::Either, Type::Void, Some(first)) => {
                (&first.ty, &first.spelling)
            }
            _ => (&self.returns, &self.returns_spelling),
        }
    }
}

/// What a call should do.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// Give this value.
    Value(Value),
    /// Raise any error.
    Raises,
}

/// The data of a function test's [`Case`](crate::language::Case).
#[derive(Clone, Debug)]
pub struct Call {
    /// The function, its types and what is checked.
    pub signature: Arc<Signature>,
    /// The arguments, fitted to their types.
    pub arguments: Vec<Value>,
    /// What it should do. This never enters the sandbox.
    pub expected: Expected,
    /// How the result is compared.
    pub comparison: Comparison,
    /// Every distinct signature of its leaf, sorted.
    pub siblings: Arc<[Arc<Signature>]>,
}

impl Call {
    /// The call that `run` is for.
    pub fn of<'a>(run: &Run<'a>) -> Result<&'a Self, Stop> {
        run.case.data().ok_or_else(|| Stop::new(Reason::System, "this case does not call a function"))
    }

    /// What a driver is sent: the function's name, the in-place mode and the list of arguments.
    pub fn request(&self) -> Vec<u8> {
        let mode = Value::Int(self.signature.in_place as i64);
        let mut request = wire::encode([&self.signature.function.as_str().into(), &mode]);
        wire::write_list(&self.arguments, &mut request);
        request
    }

    /// How many items the expected list has, for [`Signature::explicit_lengths`].
    pub fn expected_length(&self) -> Option<usize> {
        match &self.expected {
            Expected::Value(value) => value.items().map(<[Value]>::len),
            Expected::Raises => None,
        }
    }

    /// The call for people, with long arguments cut short.
    pub fn show(&self, functions: &dyn Functions) -> String {
        let notation = functions.notation();
        let arguments: Vec<_> = self.arguments.iter().map(|argument| notation.brief(argument)).collect();
        functions.call(&self.signature.function, &arguments)
    }
}
