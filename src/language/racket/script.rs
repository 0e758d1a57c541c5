//! Script tests: reading a `test.ss`, and judging the values of its expressions.

use std::path::{Path, PathBuf};

use super::blame;
use super::case::{self, Ran};
use super::level::Level;
use super::stage::unanswered;
use crate::judge;
use crate::language::{Handling, Run, Stop};
use crate::options::{self, EvaluatorReset, Form, Kind, State};
use crate::record::{CaseResult, Reason};
use crate::sandbox::Outcome;
use crate::sexp::{Place, Problem};
use crate::value::{self, Value, wire};

/// The `test.ss` in force. Its expressions stay as text, since each level reads them its own way.
struct Script {
    file: PathBuf,
    result: String,
    expected: Option<String>,
}

/// Reads a `test.ss`, applying any options that it holds.
pub fn interpret(state: &mut State, file: &Path) -> Handling {
    let mut problems = Vec::new();
    problems.extend(state.set_kind(Kind::Script, Place::Path(file.into())).err());
    let (mut result, mut expected) = (None, None);
    for form in Form::read_all(file, &mut problems).unwrap_or_default() {
        let handled = match form.name.as_str() {
            "result" => keep_expression(&form, &mut result),
            "expected" => keep_expression(&form, &mut expected),
            "language" | "worth" => {
                let problem = form.name_problem(format!("`{}` cannot be set in a test script", form.name));
                Err(problem.help("move it to options.ss"))
            }
            "define" | "define-struct" | "require" => {
                let problem = form.name_problem(format!("a test script cannot hold a `{}`", form.name));
                Err(problem.help("put it in a file of provided/, and name that in (modules ...)"))
            }
            name if options::find(name).is_none() => {
                Err(options::unknown(&form).suggest(name, ["result", "expected"]))
            }
            _ => options::apply(state, &form),
        };
        problems.extend(handled.err());
    }
    if result.is_none() && problems.is_empty() {
        let problem = Problem::at(file, "this test has no `result`");
        problems.push(problem.help("write one such as (result (total (list 1 2))) (expected 3)"));
    }
    state.set(Script { file: file.into(), result: result.unwrap_or_default(), expected });
    if problems.is_empty() { Handling::Handled } else { Handling::BadValue(problems) }
}

fn keep_expression(form: &Form, slot: &mut Option<String>) -> Result<(), Problem> {
    match slot.replace(form.one()?.span.text().replace("\r\n", "\n")) {
        Some(_) => Err(form
            .name_problem(format!("this test has a second `{}`", form.name))
            .help("give each its own directory")),
        None => Ok(()),
    }
}

/// A value as the student's level prints it, and as the flat list that the driver makes of it.
struct Seen {
    shown: String,
    flat: Vec<Value>,
}

/// What the driver sent of a script, as far as it got.
#[derive(Default)]
struct Steps {
    result: Option<Seen>,
    expected: Option<Seen>,
    equal: Option<bool>,
    /// The tag and message of what stopped it.
    error: Option<(String, String)>,
}

impl Steps {
    fn read(bytes: &[u8]) -> Self {
        let (mut steps, mut reader) = (Self::default(), wire::Reader::new(bytes));
        let seen = |pair: Vec<Value>| match <[Value; 2]>::try_from(pair) {
            Ok([Value::String(shown), Value::List(flat)]) => Some(Seen { shown, flat }),
            _ => None,
        };
        while let (Ok(Value::String(tag)), Ok(value)) = (reader.value(), reader.value()) {
            match (tag.as_str(), value) {
                ("result", Value::List(pair)) => steps.result = seen(pair),
                ("expected", Value::List(pair)) => steps.expected = seen(pair),
                ("equal", Value::Bool(equal)) => steps.equal = Some(equal),
                (_, Value::String(message)) => steps.error = Some((tag, judge::excerpt(message.as_bytes()))),
                _ => break,
            }
        }
        steps
    }

    /// Why the next step was not reached.
    fn failure(&self, outcome: &Outcome) -> CaseResult {
        match &self.error {
            Some((tag, message)) if tag == "missing" => CaseResult::failed(Reason::MissingFunction, message),
            Some((tag, message)) if tag == "memory" => CaseResult::failed(Reason::Memory, message),
            Some((_, message)) => CaseResult::failed(Reason::RuntimeError, message),
            None => unanswered(outcome),
        }
    }
}

/// As `equal?`, under which 3 is not 3.0, unless there is a tolerance.
fn same(expected: &[Value], actual: &[Value], tolerance: Option<f64>) -> bool {
    let identical = |a: &Value, b: &Value| match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()),
        _ => a == b,
    };
    expected.len() == actual.len()
        && (expected.iter().zip(actual))
            .all(|(a, b)| if tolerance.is_some() { value::equal(a, b, tolerance) } else { identical(a, b) })
}

/// Runs a script test.
pub fn run(run: &mut Run, level: Level) -> Result<CaseResult, Stop> {
    let script: &Script =
        run.state.get().ok_or_else(|| Stop::new(Reason::System, "this test has no script"))?;
    let settings = run.settings();
    let equal = settings.equal.as_ref().map(|equal| equal.span.text());
    let optional = |text: Option<&str>| text.map_or(false.into(), Value::from);
    let details = wire::encode(&[
        (settings.evaluator_reset == EvaluatorReset::BeforeExpression).into(),
        script.result.as_str().into(),
        optional(script.expected.as_deref()),
        optional(equal),
    ]);
    let Ran { job, outcome, notes } = case::run_loaded(run, level, "script", &details)?;
    let steps = Steps::read(&outcome.result);

    let result = match (&steps.result, &script.expected) {
        (Some(_), None) => match judge::ending(&outcome, None) {
            Some(failure) => run.with_output(failure, &job, &outcome),
            None => {
                let printed = run.judge_output(&outcome)?;
                run.with_output(printed, &job, &outcome)
            }
        },
        _ => {
            let verdict = verdict(run, level, script, equal, &steps, &outcome)?;
            run.judge_also_output(verdict, &job, &outcome)?
        }
    };
    Ok(CaseResult { call: Some(judge::excerpt(script.result.as_bytes())), notes, ..result })
}

fn verdict(
    run: &mut Run,
    level: Level,
    script: &Script,
    equal: Option<&str>,
    steps: &Steps,
    outcome: &Outcome,
) -> Result<CaseResult, Stop> {
    let tag = steps.error.as_ref().map(|(tag, _)| tag.as_str());
    let tolerance = run.settings().tolerance;
    let mut blame = |part, text| match tag {
        Some("missing") => Ok(steps.failure(outcome)),
        _ => blame::for_part(run, level, &script.file, [part, text], steps.failure(outcome)),
    };
    let Some(actual) = &steps.result else {
        return if tag == Some("syntax") {
            blame("result", &script.result)
        } else {
            Ok(steps.failure(outcome))
        };
    };
    let Some(expected) = &steps.expected else {
        return blame("expected", script.expected.as_deref().unwrap_or_default());
    };
    let mut mismatch = judge::mismatch(None, &expected.shown, &actual.shown);
    let is_right = match (equal, steps.equal) {
        (None, _) => same(&expected.flat, &actual.flat, tolerance),
        (Some(_), Some(is_right)) => is_right,
        (Some(equal), None) => {
            let failure = blame("equal", equal)?;
            if failure.reason != Some(Reason::RuntimeError) || tag.is_none() {
                return Ok(failure);
            }
            // A comparison that chokes on the student's value has found it wrong.
            mismatch.message += &format!("\nthey could not be compared: {}", failure.message);
            false
        }
    };
    if !is_right && expected.shown == actual.shown {
        mismatch.message += "\nthey print alike, but are not equal";
    }
    Ok(match judge::ending(outcome, None) {
        Some(failure) => failure,
        None if is_right => {
            CaseResult { expected: mismatch.expected, actual: mismatch.actual, ..CaseResult::passed() }
        }
        None => mismatch,
    })
}
