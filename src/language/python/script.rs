//! `test.py`: staff's code sets `result` and `expected` beside the student's.

use super::functions::NOTATION;
use super::runtime::{Request, failure_in};
use crate::files;
use crate::judge;
use crate::language::function::Reply;
use crate::language::{Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::value::{self, Value};

pub const FILE: &str = "test.py";

/// How much of a wrong value is searched for its first difference.
const MAX_SHOWN: usize = 32 << 20;

pub fn run(run: &mut Run) -> Result<CaseResult, Stop> {
    let settings = run.settings();
    let source = files::decode(&files::read_staff_data(&run.state.files[FILE].path)?).into_owned();
    let token = crate::language::token()?;
    let equal = settings.equal.as_ref().and_then(|equal| equal.text()).map_or(Value::Null, Value::from);
    let request =
        Request::default().step("script", "run", [token.as_str().into(), source.as_str().into(), equal]);
    let job = super::load_modules(run)?.job(run, request)?;
    let outcome = run.execute(&job)?;

    let reply = outcome.result.strip_prefix(token.as_bytes()).and_then(|reply| Reply::read(reply).ok());
    let call = result_expression(&source);
    let notes = reply.as_ref().map(|reply| reply.notes.clone()).unwrap_or_default();
    let mut result = match (judge::ending(&outcome, None), reply) {
        (Some(failure), _) => failure,
        (None, Some(reply)) if reply.tag == "printed" => {
            return Ok(CaseResult { notes, ..run.judge_program(&job, &outcome)? });
        }
        // A script that only prints is judged as a program is, and a program may exit.
        (None, None) if !source.contains("expected") => return run.judge_program(&job, &outcome),
        (None, None) => {
            CaseResult::failed(Reason::RuntimeError, "the code exited before the test had finished")
        }
        (None, Some(reply)) => match reply.value.items() {
            Some([expected, actual, shown @ ..]) if reply.tag == "compared" => {
                compare([expected, actual], shown, call, settings.tolerance)
            }
            _ => failure_in(&reply),
        },
    };
    if let (Some(call), Some(Reason::RuntimeError | Reason::Timeout | Reason::Memory)) = (call, result.reason)
    {
        result.message = format!("{call}: {}", result.message);
    }
    run.judge_also_output(CaseResult { call: call.map(Into::into), notes, ..result }, &job, &outcome)
}

/// `shown` holds Python's own printed forms, where the values are only stand-ins.
fn compare(values: [&Value; 2], shown: &[Value], call: Option<&str>, tolerance: Option<f64>) -> CaseResult {
    let show = |limit| {
        [0, 1].map(|side| match shown.get(side).and_then(Value::as_str) {
            Some(text) => judge::clip(text, limit).into_owned(),
            None => NOTATION.show_up_to(values[side], limit),
        })
    };
    if value::equal(values[0], values[1], tolerance) {
        let [expected, actual] = show(200).map(Some);
        return CaseResult { expected, actual, ..CaseResult::passed() };
    }
    let [expected, actual] = show(MAX_SHOWN);
    judge::mismatch(call, &expected, &actual)
}

/// What the script tests, for the report, if one line says it.
fn result_expression(source: &str) -> Option<&str> {
    let mut assigned =
        source.lines().filter_map(|line| line.strip_prefix("result")?.trim_start().strip_prefix('='));
    let expression = assigned.next_back()?.trim();
    let depth =
        |open, close| expression.matches(open).count() as isize - expression.matches(close).count() as isize;
    let whole = depth(['(', '[', '{'], [')', ']', '}']) == 0
        && !expression.ends_with('\\')
        && !expression.contains("expected");
    Some(expression).filter(|expression| whole && expression.len() <= 200)
}
