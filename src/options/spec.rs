//! What the tables say of each option.

use super::Form;
use crate::sexp::Problem;

/// What becomes of an option further down the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inheritance {
    /// A later form replaces an earlier one.
    Replaces,
    /// The forms of one directory add up, and together replace inherited ones.
    Repeats,
    /// Every form on the way down counts.
    AddsUp,
    /// It is about its own directory only.
    NotInherited,
}

type Apply<T> = fn(&mut T, &Form) -> Result<(), Problem>;

/// One option, which sets part of a `T`.
#[derive(Debug)]
pub struct Spec<T> {
    /// How it is written, such as `(timeout N)`.
    pub usage: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Its value when it is not written.
    pub default: Option<&'static str>,
    /// How it is inherited.
    pub inheritance: Inheritance,
    apply: Apply<T>,
}

impl<T> Spec<T> {
    pub(super) const fn new(usage: &'static str, help: &'static str, apply: Apply<T>) -> Self {
        Self { usage, help, default: None, inheritance: Inheritance::Replaces, apply }
    }

    pub(super) const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) const fn with(self, inheritance: Inheritance) -> Self {
        Self { inheritance, ..self }
    }

    /// The word after the bracket.
    pub fn name(&self) -> &'static str {
        let end = self.usage.bytes().position(|byte| byte == b' ');
        &self.usage[1..end.unwrap_or(self.usage.len() - 1)]
    }

    /// Applies `form`. A problem with no better advice shows the usage.
    pub(super) fn apply_to(&self, target: &mut T, form: &Form) -> Result<(), Problem> {
        form.values.iter().try_for_each(|value| value.check_punctuation())?;
        (self.apply)(target, form).map_err(|problem| match problem.help {
            Some(_) => problem,
            None => problem.help(format!("write it as {}", self.usage)),
        })
    }
}

/// Stores an option's value, so that a table entry is one expression.
pub(super) fn set<T>(field: &mut T, value: T) -> Result<(), Problem> {
    *field = value;
    Ok(())
}
