//! Cases as staff wrote them, before a leaf's options apply, and the reading of `cases.ss`.

use std::path::Path;

use super::call::{Expected, InPlace};
use crate::mark;
use crate::sexp::{self, Datum, Place, Problem, Span};
use crate::value::{Type, Value};

const SHAPE: &str = "write (case (ARGUMENT...) RESULT), as in (case (1 2) 3)";

/// A day, which no case needs and which keeps every duration in range.
const MAX_TIMEOUT: f64 = 86_400.0;

/// Something with the place where it was written.
#[derive(Clone, Debug)]
pub struct Placed<T>(pub T, pub Span);

pub fn problem(span: &Span, message: impl Into<String>) -> Problem {
    Problem { message: message.into(), place: Place::Span(span.clone()), help: None }
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Placed<Value>,
    /// Its type in the language's own spelling.
    pub spelling: Option<Placed<String>>,
}

/// The types of a `signature` form.
#[derive(Clone, Debug)]
pub struct Declared {
    pub parameters: Vec<Placed<Type>>,
    pub returns: Placed<Type>,
}

#[derive(Debug)]
pub struct Written {
    pub span: Span,
    pub is_json: bool,
    pub arguments: Vec<Argument>,
    pub expected: Placed<Expected>,
    pub expected_spelling: Option<Placed<String>>,
    pub declared: Option<Declared>,
    pub function: Option<Placed<String>>,
    pub in_place: Option<InPlace>,
    pub timeout: Option<f64>,
    pub desc: Option<String>,
}

impl Written {
    pub fn new(span: Span, arguments: Vec<Argument>, expected: Placed<Expected>) -> Self {
        Self {
            span,
            is_json: false,
            arguments,
            expected,
            expected_spelling: None,
            declared: None,
            function: None,
            in_place: None,
            timeout: None,
            desc: None,
        }
    }

    pub fn set_timeout(&mut self, seconds: Option<f64>, span: &Span) -> Result<(), Problem> {
        let valid = seconds.filter(|seconds| *seconds > 0.0 && *seconds <= MAX_TIMEOUT);
        let wrong =
            || problem(span, format!("a timeout is a number of seconds, above 0 and up to {MAX_TIMEOUT}"));
        self.timeout = Some(valid.ok_or_else(wrong)?);
        Ok(())
    }

    /// Reads `(ARGUMENT...)` and `RESULT`, which were written together as `whole`.
    pub fn from_data(whole: &Datum, arguments: &Datum, result: &Datum) -> Result<Self, Problem> {
        let argument = |datum: &Datum| {
            Ok(Argument {
                name: None,
                value: Placed(Value::from_datum(datum)?, datum.span.clone()),
                spelling: None,
            })
        };
        let list =
            arguments.list().ok_or_else(|| arguments.problem("the arguments go in a list").help(SHAPE))?;
        let arguments = list.iter().map(argument).collect::<Result<_, Problem>>()?;
        let expected = match result.list() {
            Some([only]) if only.symbol() == Some("raises") => Expected::Raises,
            _ => Expected::Value(Value::from_datum(result)?),
        };
        Ok(Self::new(whole.span.clone(), arguments, Placed(expected, result.span.clone())))
    }

    fn apply(&mut self, option: &Datum) -> Result<(), Problem> {
        let items = option.list().unwrap_or_default();
        let wants = |what: &str| option.problem(format!("this takes {what}"));
        let text = |datum: &Datum| datum.text().map(String::from).ok_or_else(|| wants("one piece of text"));
        match (items.first().and_then(Datum::symbol), items) {
            (Some("desc"), [_, desc]) => self.desc = Some(text(desc)?),
            (Some("function"), [_, name]) => self.function = Some(Placed(text(name)?, name.span.clone())),
            (Some("timeout"), [_, seconds]) => {
                self.set_timeout(seconds.number().map(|exact| mark::to_f64(&exact)), &seconds.span)?;
            }
            (Some("in-place"), [_, flag]) => {
                let flag = flag.boolean().ok_or_else(|| wants("#t or #f"))?;
                self.in_place = Some(if flag { InPlace::Argument } else { InPlace::No });
            }
            (Some("signature"), [_, parts @ ..]) => {
                self.declared = Some(Declared::read(parts, |message| option.problem(message))?);
            }
            _ => {
                let help = "after its result a case may have (desc S), (function NAME), (timeout N), \
                            (in-place B) and (signature (TYPE...) TYPE)";
                return Err(option.problem("this is not an option of a case").help(help));
            }
        }
        Ok(())
    }
}

impl Declared {
    /// Reads what follows `signature`. `whole` places a problem with the form itself.
    pub fn read(parts: &[Datum], whole: impl Fn(&str) -> Problem) -> Result<Self, Problem> {
        let shape = || {
            whole("a signature is a list of the parameters' types, and then the result's type")
                .help("for example, (signature ((list int) string) bool)")
        };
        let [parameters, returns] = parts else { return Err(shape()) };
        let placed = |datum: &Datum| Ok(Placed(Type::from_datum(datum)?, datum.span.clone()));
        let parameters = parameters.list().ok_or_else(shape)?;
        if let Some("list" | "map" | "tuple" | "option") = parameters.first().and_then(Datum::symbol) {
            return Err(shape());
        }
        let parameters = parameters.iter().map(placed).collect::<Result<_, Problem>>()?;
        Ok(Self { parameters, returns: placed(returns)? })
    }
}

/// Reads `cases.ss`.
pub fn read(path: &Path) -> Result<Vec<Written>, Vec<Problem>> {
    gather(sexp::read_file(path).map_err(|problem| vec![problem])?.iter().map(case))
}

fn case(datum: &Datum) -> Result<Written, Problem> {
    match datum.list() {
        Some([head, arguments, result, options @ ..]) if head.symbol() == Some("case") => {
            let mut written = Written::from_data(datum, arguments, result)?;
            options.iter().try_for_each(|option| written.apply(option))?;
            Ok(written)
        }
        Some([head, ..]) if head.symbol() == Some("case") => {
            Err(datum.problem("a case needs its arguments and its result").help(SHAPE))
        }
        _ => Err(datum.problem("this is not a case").help(format!("{SHAPE}; options go in options.ss"))),
    }
}

/// Every value, or every problem.
pub fn gather<T>(results: impl Iterator<Item = Result<T, Problem>>) -> Result<Vec<T>, Vec<Problem>> {
    let mut problems = Vec::new();
    let values = results.filter_map(|result| result.map_err(|problem| problems.push(problem)).ok()).collect();
    if problems.is_empty() { Ok(values) } else { Err(problems) }
}
