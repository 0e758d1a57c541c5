//! The options that a suite can set, and the state table that carries them down the hierarchy.

mod config;
mod form;
mod paths;
mod settings;
mod spec;
mod state;
mod table;

pub use config::{CONFIG, read_config};
pub use form::{Form, MAX_FORMS};
pub use paths::{named_paths, normalize};
pub use settings::*;
pub use spec::{Inheritance, Spec};
pub use state::{Kind, StaffFile, State};
pub use table::OPTIONS;

use std::sync::Arc;

use crate::sexp::{self, Problem};

/// The option of an options file that has this name.
pub fn find(name: &str) -> Option<&'static Spec<State>> {
    OPTIONS.iter().find(|spec| spec.name() == name)
}

/// Applies one of the base's options to `state`, and records its form.
pub fn apply(state: &mut State, form: &Form) -> Result<(), Problem> {
    find(&form.name).ok_or_else(|| unknown(form))?.apply_to(state, form)?;
    record(state, form);
    Ok(())
}

/// Notes in [`State::forms`] that `form` is in force. Doing so twice changes nothing.
pub fn record(state: &mut State, form: &Form) {
    let forms = state.forms.entry(form.name.clone()).or_default();
    match find(&form.name).map(|spec| spec.inheritance) {
        _ if forms.last().is_some_and(|last| last.is(form)) => return,
        Some(Inheritance::AddsUp) => {}
        Some(Inheritance::Repeats) if forms.last().is_some_and(|last| last.dir() == form.dir()) => {}
        _ => forms.clear(),
    }
    forms.push(Arc::new(form.clone()));
}

/// The problem with a form of an options file that nothing handles.
pub fn unknown(form: &Form) -> Problem {
    let help = match CONFIG.iter().any(|spec| spec.name() == form.name) {
        true => Some("it belongs in the assignment's config.ss".into()),
        false => suggestion(&form.name),
    };
    let help = help.unwrap_or_else(|| "`man runtests-options` lists them".into());
    form.name_problem(format!("unknown option `{}`", form.name)).help(help)
}

/// "did you mean ...", if `name` is near to an option's.
pub fn suggestion(name: &str) -> Option<String> {
    sexp::did_you_mean(name, OPTIONS.iter().map(Spec::name))
}
