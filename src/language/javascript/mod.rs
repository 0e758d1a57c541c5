//! The `javascript` language, on Node.

mod node;
mod outline;

use std::path::Path;
use std::sync::Arc;

use self::node::Student;
use super::function::{self, Abilities, Functions, Signature};
use super::resident;
use super::{Case, Config, Handling, Language, Registry, Run, Stop};
use crate::options::{Kind, State};
use crate::record::CaseResult;
use crate::sexp::Problem;
use crate::value::{Notation, Type, Value};

/// Integers beyond this are BigInts.
const EXACT_LIMIT: u64 = 1 << 53;

struct JavaScript(Config);

pub(super) fn register(registry: &mut Registry) {
    registry.register(Arc::new(JavaScript(Config {
        name: "javascript".into(),
        aliases: vec!["js".into(), "node".into()],
        display_name: "JavaScript".into(),
        extension: "js".into(),
        tool: Some(node::NODE),
        run_command: "node {source}".into(),
        ..Config::default()
    })));
}

impl Language for JavaScript {
    fn config(&self) -> &Config {
        &self.0
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        resident::interpret_file(state, file, "test.js")
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        if state.kind == Kind::Unit {
            let problem =
                state.problem_with("unit", "`unit` runs pytest, unittest and JUnit tests, not JavaScript");
            return Err(vec![problem.help("put the checks in a staff main, test.js")]);
        }
        function::cases(self, state, base)
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let student = Student::of(run)?;
        if run.state.kind != Kind::Function {
            return Ok(vec![student.program(run)?]);
        }
        let asked = student.call(run)?;
        Ok(vec![function::judge(run, self, &asked.job, &asked.outcome)?])
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(self)
    }
}

impl Functions for JavaScript {
    fn abilities(&self) -> Abilities {
        Abilities { text_keys: true, ..Abilities::INFERRED }
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        Ok(match ty {
            Type::Int | Type::Long | Type::Float => "number".into(),
            Type::BigInt => "number | bigint".into(),
            Type::Bool => "boolean".into(),
            Type::Char | Type::String => "string".into(),
            Type::Void => "undefined".into(),
            Type::Any => "any".into(),
            Type::Symbol => return Err("JavaScript cases cannot hold symbols".into()),
            Type::List(item) => format!("Array<{}>", self.type_name(item)?),
            Type::Map(key, value) => {
                let holder = if matches!(**key, Type::String | Type::Char) { "Record" } else { "Map" };
                format!("{holder}<{}, {}>", self.type_name(key)?, self.type_name(value)?)
            }
            Type::Tuple(items) => {
                let names: Result<Vec<_>, _> = items.iter().map(|item| self.type_name(item)).collect();
                format!("[{}]", names?.join(", "))
            }
            Type::Option(inner) => format!("{} | null", self.type_name(inner)?),
        })
    }

    fn harness(&self, _signatures: &[Arc<Signature>]) -> String {
        node::DRIVER.map(|(name, text)| format!("// {name}\n{text}")).join("\n")
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let names: Vec<_> = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(format!("function {}", self.call(&signature.function, &names)))
    }

    fn notation(&self) -> Notation {
        Notation { tuple: ["[", "]"], set: ["new Set([", "])"], special, ..Notation::PLAIN }
    }

    fn literal(&self, value: &Value, _ty: &Type) -> String {
        self.source_for(value)
    }

    fn is_identifier(&self, name: &str) -> bool {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
    }
}

impl JavaScript {
    fn source_for(&self, value: &Value) -> String {
        let each =
            |items: &[Value]| items.iter().map(|item| self.source_for(item)).collect::<Vec<_>>().join(", ");
        match value {
            Value::List(items) | Value::Tuple(items) => format!("[{}]", each(items)),
            Value::Map(entries) => {
                let pairs = entries.iter().map(|(key, item)| Value::List(vec![key.clone(), item.clone()]));
                let is_object = entries.iter().all(|(key, _)| key.as_str().is_some());
                let maker = if is_object { "Object.fromEntries" } else { "new Map" };
                format!("{maker}([{}])", each(&pairs.collect::<Vec<_>>()))
            }
            Value::String(text) => serde_json::Value::from(text.as_str()).to_string(),
            _ => self.notation().show(value),
        }
    }
}

fn special(value: &Value) -> Option<String> {
    match value {
        Value::Int(number) if number.unsigned_abs() > EXACT_LIMIT => Some(format!("{number}n")),
        Value::Big(digits) => Some(format!("{digits}n")),
        Value::Float(number) if number.is_nan() => Some("NaN".into()),
        Value::Float(number) if number.is_infinite() => {
            Some(if *number < 0.0 { "-Infinity" } else { "Infinity" }.into())
        }
        _ => None,
    }
}
