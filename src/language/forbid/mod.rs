//! `forbid` and `allow`.
//!
//! The `reader` turns each of a student's files into `facts`, by its language's `rules`. `link`
//! follows each name to its definition, which gives a `graph` of what calls what and a list of the
//! names that come from outside. A test's `verdict` looks at the part that it reaches from its `start`.

mod defining;
mod facts;
mod graph;
mod link;
mod load;
mod lookup;
mod names;
mod preparing;
mod reader;
mod repair;
mod rules;
mod start;
#[cfg(test)]
mod tests;
mod unlisted;
mod using;
mod verdict;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::syntax::Grammar;
use super::{Language, Run, Stop, racket};
use crate::options::State;
use crate::record::{CaseResult, Reason, Status};
use crate::sexp::Problem;
use load::{Files, Program};
use start::Start;
use verdict::{Analysis, Verdict};

/// Refuses a leaf that forbids something in a language whose code we cannot read.
pub fn check(language: &dyn Language, state: &State) -> Result<(), Problem> {
    let config = language.config();
    if state.settings.forbid.is_empty() || Grammar::of(&config.extension).is_some() {
        return Ok(());
    }
    let message = format!("`forbid` cannot be checked in the language `{}`", config.name);
    let help = format!("write (allow {}) where the language is chosen", state.settings.forbid.join(" "));
    Err(Problem { help: Some(help), ..state.problem_with("forbid", message) })
}

/// Runs a case, unless the code that it reaches uses something forbidden.
///
/// Where we cannot tell, a case that earns marks is deferred. One that fails has failed either way.
pub fn run_unless_forbidden(language: &dyn Language, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    let grammar = Grammar::of(&language.config().extension).filter(|_| !run.settings().forbid.is_empty());
    let Some(grammar) = grammar else { return language.run_test(run) };
    let why = match verdict(run, grammar)? {
        Verdict::Clean => return language.run_test(run),
        Verdict::Forbidden(message) => return Err(Stop::new(Reason::Forbidden, message)),
        Verdict::Unknown(why) => why,
    };
    let mut results = language.run_test(run)?;
    let names = run.settings().forbid.join(", ");
    for result in &mut results {
        if !matches!(result.status, Status::Failed | Status::Error) {
            let message = format!("a person must check that the code does not use: {names}\n{why}");
            let (status, reason, exact_percent) = (Status::Deferred, None, Default::default());
            *result = CaseResult { status, reason, exact_percent, message, ..std::mem::take(result) };
        }
    }
    Ok(results)
}

fn verdict(run: &mut Run, grammar: Grammar) -> Result<Verdict, Stop> {
    let (settings, sources, start) = (run.settings(), run.sources()?, Start::of(run, grammar)?);
    let laid_over = settings.files.iter().flat_map(|tree| tree.files.keys());
    let replaced: Vec<_> = laid_over.filter(|path| sources.tree.get(path).is_some()).collect();
    let as_library = start != Start::Anywhere;
    let key = (grammar, &settings.loadcode, &replaced, as_library);
    let memo = &run.attempt.memo;
    Ok(memo.get((key, &start, &settings.forbid, &settings.allow), || {
        let analysis = memo.get(key, || {
            let provided = &run.state.assignment.provided;
            let files = sources.tree.files.iter().filter(|(path, _)| !replaced.contains(path));
            let own: Files = files
                .filter(|(path, _)| provided.get(path).is_none())
                .map(|(path, file)| (&**path, file))
                .collect();
            let mut unpack = |path: &Path| racket::wxme_text(run, path);
            let mut program = Program::read(grammar, &own, &sources.paths, as_library, &mut unpack)?;
            program.facts.fields.extend(provided_fields(run, grammar).iter().cloned());
            Ok::<_, String>(Arc::new(Analysis::new(program)))
        });
        analysis.map_or_else(Verdict::Unknown, |code| code.verdict(&start, &settings.forbid, &settings.allow))
    }))
}

/// The data fields of staff's classes, so that `node.next` is not taken for the function `next`.
fn provided_fields(run: &Run, grammar: Grammar) -> Arc<HashSet<String>> {
    run.shared.get(grammar, || {
        let mut facts = facts::Facts::default();
        for (path, file) in &run.state.assignment.provided.files {
            if load::is_source(grammar, path) {
                // Staff's code is never judged, so what can be read of it will do.
                let _ = reader::read(&mut facts, grammar, path, &load::text(grammar, file), true);
            }
        }
        Arc::new(facts.fields)
    })
}
