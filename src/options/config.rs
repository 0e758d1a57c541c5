//! `config.ss`: the settings of a whole assignment.

use std::path::Path;

use super::spec::{Spec, set};
use super::{Config, Form};
use crate::sexp::{self, Problem};

/// Every setting of `config.ss`.
#[rustfmt::skip]
pub static CONFIG: &[Spec<Config>] = &[
    Spec::<Config>::new("(verbosity N)",
        "How much is reported, from 0 to 4, unless the command line says.",
        |c, f| set(&mut c.verbosity, Some(f.whole(0..=255)?))).or("1"),
    Spec::<Config>::new("(interpret-mark-scheme B)",
        "Have bash expand the mark-scheme file as a double-quoted string.",
        |c, f| set(&mut c.interpret_mark_scheme, f.boolean()?)).or("#f"),
    Spec::<Config>::new("(nroff-mark-scheme B)",
        "Pass the mark-scheme file through nroff.",
        |c, f| set(&mut c.nroff_mark_scheme, f.boolean()?)).or("#f"),
    Spec::<Config>::new("(print-submit-files B)",
        "Append the student's files to the marksheet.",
        |c, f| set(&mut c.print_submit_files, f.boolean()?)).or("#f"),
    Spec::<Config>::new("(print-by-question B)",
        "Give each question's total in the marksheet.",
        |c, f| set(&mut c.print_by_question, Some(f.boolean()?))).or("#t"),
    Spec::new("(test-account NAME)",
        "Accepted from BitterSuite suites. The sandbox takes its place.",
        |_, _| Ok(())),
    Spec::new("(model NAME)",
        "The model that writes code from prose answers, unless --model says.",
        |c, f| set(&mut c.model, Some(f.text()?))),
    Spec::new("(model-url URL)",
        "The base of that model's OpenAI-compatible API, unless --model-url says. A key is taken \
         from RUNTESTS_API_KEY only.",
        |c, f| set(&mut c.model_url, Some(f.text()?))),
];

/// Reads a `config.ss`, adding what is wrong with it to `problems`.
pub fn read_config(path: &Path, problems: &mut Vec<Problem>) -> Config {
    let mut config = Config::default();
    for form in Form::read_all(path, problems).unwrap_or_default() {
        match CONFIG.iter().find(|spec| spec.name() == form.name) {
            Some(spec) => problems.extend(spec.apply_to(&mut config, &form).err()),
            None => problems.push(unknown(&form)),
        }
    }
    config
}

fn unknown(form: &Form) -> Problem {
    let names: Vec<_> = CONFIG.iter().map(Spec::name).collect();
    let help = match super::find(&form.name) {
        Some(_) => Some("it belongs in an options.ss of the hierarchy".into()),
        None => sexp::did_you_mean(&form.name, &names),
    };
    let help = help.unwrap_or_else(|| format!("config.ss takes {}", names.join(", ")));
    form.name_problem(format!("unknown setting `{}`", form.name)).help(help)
}
