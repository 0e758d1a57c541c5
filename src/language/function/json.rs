//! Reading eiplgrader's `cases.json`.

use std::path::Path;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::call::{Expected, InPlace};
use super::written::{Argument, Placed, Written, gather, problem};
use crate::sexp::{self, Problem, Source, Span};
use crate::value::{self, Value};

const KEYS: [&str; 7] =
    ["parameters", "expected", "parameter_types", "expected_type", "function_name", "timeout", "inplace"];

/// Reads the file at `path`.
pub fn read(path: &Path) -> Result<Vec<Written>, Vec<Problem>> {
    parse(sexp::read_text(path).map_err(|problem| vec![problem])?)
}

/// Reads a file's text.
pub fn parse(source: Source) -> Result<Vec<Written>, Vec<Problem>> {
    let file = File(Arc::new(source));
    let cases: Vec<&RawValue> = serde_json::from_str(&file.0.text).map_err(|error| {
        let help =
            "cases.json is a list of objects, in JSON: plain double quotes, and no comments, trailing commas, NaN or Infinity";
        vec![problem(&file.position(&error), cause(&error)).help(help)]
    })?;
    gather(cases.into_iter().map(|case| file.case(case)))
}

/// serde_json's message, less the position that it appends.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).into()
}

struct File(Arc<Source>);

impl File {
    fn span(&self, json: &RawValue) -> Span {
        // Every raw value is a slice of the file's text.
        let start = json.get().as_ptr().addr() - self.0.text.as_ptr().addr();
        Span { source: self.0.clone(), range: start..start + json.get().len() }
    }

    fn position(&self, error: &serde_json::Error) -> Span {
        let text = &self.0.text;
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let start = text.floor_char_boundary(line + error.column().saturating_sub(1));
        Span { source: self.0.clone(), range: start..text.ceil_char_boundary(start + 1) }
    }

    fn placed<'a, T>(
        &self,
        json: &'a RawValue,
        read: impl FnOnce(&'a RawValue) -> serde_json::Result<T>,
    ) -> Result<Placed<T>, Problem> {
        let span = self.span(json);
        Ok(Placed(read(json).map_err(|error| problem(&span, cause(&error)))?, span))
    }

    fn text(&self, json: &RawValue) -> Result<Placed<String>, Problem> {
        self.placed(json, |json| serde_json::from_str(json.get()))
    }

    /// The members of an object, or the items of a list, which have no names.
    fn entries<'a>(&self, json: &'a RawValue) -> Result<Vec<(Option<String>, &'a RawValue)>, Problem> {
        if json.get().starts_with('[') {
            let items: Vec<&RawValue> = self.placed(json, |json| serde_json::from_str(json.get()))?.0;
            return Ok(items.into_iter().map(|item| (None, item)).collect());
        }
        Ok(self.placed(json, value::members)?.0.into_iter().map(|(name, item)| (Some(name), item)).collect())
    }

    fn case(&self, json: &RawValue) -> Result<Written, Problem> {
        let Placed(members, span) = self.placed(json, value::members)?;
        // Other keys are staff's own notes, which eiplgrader passes over too. A near miss is a slip.
        for (name, member) in members.iter().filter(|(name, _)| !KEYS.contains(&name.as_str())) {
            if let Some(meant) = KEYS.iter().find(|key| strsim::osa_distance(key, name) <= 2) {
                let unknown = problem(&self.span(member), format!("unknown key `{name}`"));
                return Err(unknown.help(format!("did you mean `{meant}`?")));
            }
        }
        let find = |key: &str| members.iter().find(|(name, _)| name == key).map(|(_, member)| *member);
        let required =
            |key: &str| find(key).ok_or_else(|| problem(&span, format!("this case has no `{key}`")));
        let optional = |key: &str| find(key).filter(|member| member.get() != "null");
        let optional_text = |key: &str| optional(key).map(|member| self.text(member)).transpose();

        let arguments = self.arguments(required("parameters")?, optional("parameter_types"))?;
        let expected =
            self.placed(required("expected")?, |json| Value::from_json(json).map(Expected::Value))?;
        let desc = ["desc", "description"].into_iter().find_map(|key| optional_text(key).ok()?);
        let mut written = Written {
            is_json: true,
            expected_spelling: optional_text("expected_type")?,
            function: optional_text("function_name")?,
            in_place: optional("inplace").map(|mode| self.in_place(mode)).transpose()?,
            desc: desc.map(|desc| desc.0),
            ..Written::new(span.clone(), arguments, expected)
        };
        if let Some(seconds) = optional("timeout") {
            written.set_timeout(seconds.get().trim_matches('"').parse().ok(), &self.span(seconds))?;
        }
        Ok(written)
    }

    fn arguments(&self, values: &RawValue, types: Option<&RawValue>) -> Result<Vec<Argument>, Problem> {
        let mut arguments = Vec::new();
        for (name, value) in self.entries(values)? {
            arguments.push(Argument { name, value: self.placed(value, Value::from_json)?, spelling: None });
        }
        let types = types.map(|types| self.entries(types)).transpose()?.unwrap_or_default();
        for (index, (name, spelling)) in types.into_iter().enumerate() {
            let argument = match &name {
                Some(_) => arguments.iter_mut().find(|argument| argument.name == name),
                None => arguments.get_mut(index),
            };
            let stray = || {
                problem(&self.span(spelling), "`parameters` has nothing for this entry of `parameter_types`")
            };
            argument.ok_or_else(stray)?.spelling = Some(self.text(spelling)?);
        }
        Ok(arguments)
    }

    fn in_place(&self, mode: &RawValue) -> Result<InPlace, Problem> {
        match mode.get().trim_matches('"') {
            "0" | "false" => Ok(InPlace::No),
            "1" | "true" => Ok(InPlace::Argument),
            "2" => Ok(InPlace::Either),
            _ => Err(problem(&self.span(mode), r#"`inplace` is "0", "1" or "2""#)),
        }
    }
}
