//! Marking one prose answer: ask for code, run each variant, and combine the results.

use std::sync::Arc;

use super::accept::{self, Variant};
use super::adapter::Adapter;
use super::outline::{Outline, mentions};
use super::question::Question;
use super::{answer, extract, model, segments};
use crate::files::{File, Tree};
use crate::judge;
use crate::language::{Attempt, Case, Part, Run, Stop, function};
use crate::options::{Generate, Scoring, State};
use crate::record::{CaseResult, Reason};
use crate::submission::Submission;

pub fn answer(adapter: &Adapter, question: &Question, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    let settings = run.settings();
    let mut names = question.functions();
    let function = names[0];
    let text = answer::read(adapter, function, run)?;
    if settings.generate == Generate::Name {
        names.insert(0, &text);
    }
    let prompt = adapter.generate_prompt(&question.task, &text);
    let programs =
        model::ask(run, &prompt, settings.variants, |reply| extract::program(adapter, reply, &names))?;

    let mut variants: Vec<Variant> = Vec::new();
    for code in programs {
        let variant = match variants.iter().find(|earlier| earlier.code == code) {
            Some(same) => same.clone(),
            None if settings.generate == Generate::Name && uses_own_name(adapter, &code, &text, function) => {
                let state = function::renamed(&question.state, &text);
                let cases = adapter.language.cases(&state, question.base.clone()).map_err(|_| {
                    Stop::new(Reason::WrongAnswer, format!("`{text}` cannot be the name of this function"))
                })?;
                run_variant(adapter, code, &state, &cases, run)
            }
            None => run_variant(adapter, code, &question.state, &question.cases, run),
        };
        variants.push(variant);
    }

    let earning = variants.iter().find(|variant| variant.earns()).map(|variant| variant.code.clone());
    let results = accept::combine(variants, settings);
    if let (Some(limit), Some(code), Generate::Description) =
        (settings.max_segments, earning, settings.generate)
        && judge::test(results.clone(), Scoring::Share).percent > Default::default()
    {
        segments::check(adapter, run, &text, &code, &question.task.signatures, limit)?;
    }
    Ok(results)
}

/// Whether the code's function has the student's name for it, as the model was asked.
fn uses_own_name(adapter: &Adapter, code: &str, own: &str, suites: &str) -> bool {
    let outline = Outline::of(adapter.grammar, code);
    outline.defines(own) || (!outline.defines(suites) && mentions(code, own))
}

/// Runs generated code exactly as a student's would be run.
fn run_variant(adapter: &Adapter, code: String, state: &State, cases: &[Case], run: &mut Run) -> Variant {
    let file = &state.settings.loadcode[0];
    // Kept for the submission, so that the leaves which share the code share its build.
    let attempt = run.attempt.memo.get((file, &code), || {
        let tree = Arc::new(Tree::from_iter([(file, File::new(format!("{code}\n")))]));
        Arc::new(Attempt::new(Submission {
            name: run.attempt.submission.name.clone(),
            tree,
            ..Submission::default()
        }))
    });
    let cases = cases.iter().flat_map(|case| {
        let (shared, cells) = (run.shared, &mut *run.cells);
        function::results(
            adapter.language,
            Run { state, case, attempt: &attempt, shared, cells, keep_output: false, part: Part::WHOLE },
        )
    });
    Variant::new(code, cases.collect(), state.settings.scoring)
}
