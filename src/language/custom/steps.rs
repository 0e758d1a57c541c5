//! The calls that lead to a directory. A table may hold closures, so it cannot leave its process;
//! instead the calls are kept, and made again wherever the table is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::racket::runtime::symbol;
use crate::mark;
use crate::options::State;
use crate::value::Value;

/// A function of the walk, with its argument.
pub enum Function {
    Initialize,
    /// The option as it was written.
    ParseOption(String),
    InterpretFile(PathBuf),
}

impl Function {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Initialize => "initialize",
            Self::ParseOption(_) => "parse-option",
            Self::InterpretFile(_) => "interpret-file",
        }
    }
}

/// One call. The latest is kept in the state table.
pub struct Step {
    pub earlier: Option<Arc<Step>>,
    /// The definitions file that it is for.
    language: PathBuf,
    /// The directory that was being visited.
    pub dir: PathBuf,
    pub name: &'static str,
    /// What the driver's `take-step` takes.
    pub request: Value,
}

impl Step {
    /// A call to `language` that follows those in `state`.
    pub fn after(state: &State, language: &Path, function: Function) -> Arc<Self> {
        let earlier = state.get::<Arc<Self>>().filter(|step| step.language == language).cloned();
        let name = function.name();
        let argument = match function {
            Function::Initialize => false.into(),
            Function::ParseOption(text) => text.into(),
            Function::InterpretFile(file) => text(&absolute(&file)).into(),
        };
        let dir = absolute(&state.dir);
        let request = Value::List(vec![symbol(name), text(&dir).into(), settings(state), argument]);
        Arc::new(Self { earlier, language: language.into(), dir, name, request })
    }

    /// The calls up to this one, in order.
    pub fn chain(&self) -> Vec<&Self> {
        let mut chain: Vec<_> = std::iter::successors(Some(self), |step| step.earlier.as_deref()).collect();
        chain.reverse();
        chain
    }
}

/// The path that the language sees. Links stay unresolved, so that a file keeps its name.
pub fn absolute(path: &Path) -> PathBuf {
    crate::options::normalize(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The base's settings, in the order of the driver's `setting-keys`.
pub fn settings(state: &State) -> Value {
    let number = |amount: f64| if amount.fract() == 0.0 { Value::Int(amount as i64) } else { amount.into() };
    let settings = &state.settings;
    Value::List(vec![
        i32::from(state.assignment.verbosity).into(),
        settings.value.clone().into(),
        settings.desc.as_str().into(),
        number(settings.timeout),
        number(settings.memory),
    ])
}

/// Takes up any change that the language made to the base's keys, if the option could have made it.
pub fn adopt_settings(state: &mut State, table: &Value) {
    let Some([_, value, desc, timeout, memory]) = table.items().filter(|_| *table != settings(state)) else {
        return;
    };
    let settings = state.settings_mut();
    let exact = match value {
        Value::Fraction(fraction) => Some((**fraction).clone()),
        _ => value.to_f64().and_then(|number| mark::parse(&number.to_string())),
    };
    if let Some(exact) = exact.filter(|exact| *exact >= mark::whole(0)) {
        settings.value = exact;
    }
    if let Some(desc) = desc.as_str() {
        settings.desc = desc.into();
    }
    for (setting, amount) in [(&mut settings.timeout, timeout), (&mut settings.memory, memory)] {
        *setting = amount.to_f64().filter(|amount| *amount > 0.0 && *amount <= 1e9).unwrap_or(*setting);
    }
}
