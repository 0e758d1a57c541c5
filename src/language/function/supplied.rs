//! Cases that a program supplies, in place of a file.

use std::sync::Arc;

use super::call::{Expected, InPlace};
use super::written::{Argument, Declared, Placed, Written};
use crate::sexp::{Problem, Source, Span};
use crate::value::{Type, Value};

/// One call, and what it should give.
#[derive(Clone, Debug, PartialEq)]
pub struct TestCase {
    /// The function's name.
    pub function: String,
    /// Its arguments.
    pub arguments: Vec<Value>,
    /// What it should do.
    pub expected: Expected,
    /// The types of the parameters and of the result. Only some languages can do without.
    pub types: Option<(Vec<Type>, Type)>,
    /// What is checked.
    pub in_place: InPlace,
    /// CPU seconds, in place of the usual limit.
    pub timeout: Option<f64>,
}

impl TestCase {
    /// A call that should return `expected`.
    pub fn new(function: &str, arguments: Vec<Value>, expected: impl Into<Value>) -> Self {
        let expected = Expected::Value(expected.into());
        Self {
            function: function.into(),
            arguments,
            expected,
            types: None,
            in_place: InPlace::No,
            timeout: None,
        }
    }

    /// The same call, with its types given.
    pub fn typed(self, parameters: Vec<Type>, returns: Type) -> Self {
        Self { types: Some((parameters, returns)), ..self }
    }

    /// A problem with it is placed in a file called `case N`.
    pub(super) fn written(&self, index: usize) -> Result<Written, Problem> {
        let source = Source { path: format!("case {}", index + 1).into(), text: self.function.clone() };
        let span = Span { range: 0..source.text.len(), source: Arc::new(source) };
        let argument = |value: &Value| Argument {
            name: None,
            value: Placed(value.clone(), span.clone()),
            spelling: None,
        };
        let placed = |ty: &Type| Placed(ty.clone(), span.clone());
        let declare = |(parameters, returns): &(Vec<Type>, Type)| Declared {
            parameters: parameters.iter().map(placed).collect(),
            returns: placed(returns),
        };
        let arguments = self.arguments.iter().map(argument).collect();
        let mut written = Written {
            declared: self.types.as_ref().map(declare),
            function: Some(Placed(self.function.clone(), span.clone())),
            in_place: Some(self.in_place),
            ..Written::new(span.clone(), arguments, Placed(self.expected.clone(), span.clone()))
        };
        if self.timeout.is_some() {
            written.set_timeout(self.timeout, &span)?;
        }
        Ok(written)
    }
}
