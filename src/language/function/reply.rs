//! Reading a driver's reply, and judging it outside the sandbox.

use super::call::{Call, Expected};
use super::interface::Functions;
use crate::judge;
use crate::language::{Attempt, Language, Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Ending, Job, Outcome};
use crate::value::{Notation, Value, wire};

/// How runtimes report a recursion that never ends. Code that forgets to refuse a bad argument
/// often ends so, and has not raised the error that a case wants.
const STACK_OVERFLOWS: [&str; 3] = [
    "RecursionError: maximum recursion depth",
    "java.lang.StackOverflowError",
    "RangeError: Maximum call stack size",
];

/// How much of a wrong value is searched for its first difference.
const MAX_SHOWN: usize = 32 << 20;

/// A longer value needs its difference pointed out.
const EASILY_READ: usize = 120;

const MAX_NOTES: usize = 20;

/// What a driver writes to descriptor 3: a tag, a value, and then any notes.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// `value`; or, with a message as the value, `raised`, `missing`, `memory`, `syntax`, or
    /// `failed` for an error outside the call, which never satisfies `(raises)`.
    pub tag: String,
    /// The result, or the message.
    pub value: Value,
    /// Remarks that cost no marks.
    pub notes: Vec<String>,
}

impl Reply {
    /// Reads untrusted bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, wire::Error> {
        let mut values = wire::decode(bytes)?.into_iter();
        let (tag, value) = values.next().zip(values.next()).ok_or(wire::Error::Incomplete)?;
        let text = |value: Value| {
            value.as_str().map(|text| judge::excerpt(text.as_bytes())).ok_or(wire::Error::Malformed)
        };
        Ok(Self {
            tag: text(tag)?,
            value,
            notes: values.take(MAX_NOTES).map(text).collect::<Result<_, _>>()?,
        })
    }
}

/// Judges the case's call by how its job ended, then by its reply, then by any expected output.
pub fn judge(
    run: &mut Run,
    functions: &dyn Functions,
    job: &Job,
    outcome: &Outcome,
) -> Result<CaseResult, Stop> {
    judge_with(run, functions, job, outcome, |value| value)
}

/// As [`judge()`], with `adjust` applied to a returned value first, for a driver that cannot tell
/// some types apart.
pub fn judge_with(
    run: &mut Run,
    functions: &dyn Functions,
    job: &Job,
    outcome: &Outcome,
    adjust: impl FnOnce(Value) -> Value,
) -> Result<CaseResult, Stop> {
    let call = Call::of(run)?;
    let shown = call.show(functions);
    let failure = if outcome.ending == Ending::Ready { None } else { judge::ending(outcome, None) };
    let mut result = match failure.ok_or_else(|| Reply::read(&outcome.result)) {
        Ok(failure) => CaseResult { message: format!("{shown}: {}", failure.message), ..failure },
        Err(Ok(mut reply)) => {
            if reply.tag == "value" {
                reply.value = match (adjust(reply.value), &call.expected) {
                    // With declared types, a driver may send a set as it does any other container.
                    (Value::List(items), Expected::Value(Value::Set(_)))
                        if functions.abilities().requires_types =>
                    {
                        Value::Set(items)
                    }
                    (value, _) => value,
                };
                if run.keep_output {
                    run.attempt.memo.get(std::ptr::from_ref(call), || Returned(Some(reply.value.clone())));
                }
            }
            let verdict = verdict(call, functions, &shown, &reply);
            CaseResult { notes: reply.notes, ..verdict }
        }
        Err(Err(error)) => unanswered(&shown, error, &outcome.ending),
    };
    result.expected.get_or_insert_with(|| match &call.expected {
        Expected::Value(value) => functions.notation().brief(value),
        Expected::Raises => "an error".into(),
    });
    result.call = Some(shown);
    run.judge_also_output(result, job, outcome)
}

/// Runs a case outside the runner, naming its results.
pub fn results(language: &dyn Language, mut run: Run) -> Vec<CaseResult> {
    let results = language.run_test(&mut run).unwrap_or_else(|stop| vec![*stop.0]);
    results.into_iter().map(|result| CaseResult { name: run.case.name.clone(), ..result }).collect()
}

#[derive(Clone)]
struct Returned(Option<Value>);

/// What a call gave back, once it has been judged in a run that keeps output.
pub fn returned(attempt: &Attempt, call: &Call) -> Option<Value> {
    attempt.memo.get(std::ptr::from_ref(call), || Returned(None)).0
}

fn unanswered(shown: &str, error: wire::Error, ending: &Ending) -> CaseResult {
    let (reason, what) = match (error, ending) {
        (wire::Error::Incomplete, Ending::Exited(code)) => {
            (Reason::RuntimeError, format!("the code exited during the call, with exit code {code}"))
        }
        (wire::Error::TooDeep | wire::Error::TooLarge, _) => {
            (Reason::WrongAnswer, format!("the result cannot be compared: {error}"))
        }
        _ => (Reason::RuntimeError, format!("the result did not come back: {error}")),
    };
    CaseResult::failed(reason, format!("{shown}: {what}"))
}

fn verdict(call: &Call, functions: &dyn Functions, shown: &str, reply: &Reply) -> CaseResult {
    let notation = functions.notation();
    let said = || judge::excerpt(reply.value.as_str().unwrap_or_default().trim_end().as_bytes());
    let passed = |actual| CaseResult { actual: Some(actual), ..CaseResult::passed() };
    match (reply.tag.as_str(), &call.expected) {
        ("value", Expected::Value(wanted)) if call.comparison.equal(wanted, &reply.value) => {
            passed(notation.brief(&reply.value))
        }
        ("value", Expected::Value(wanted)) => {
            let texts = [wanted, &reply.value].map(|value| notation.show_up_to(value, MAX_SHOWN));
            let mut result = judge::mismatch(Some(shown), &texts[0], &texts[1]);
            if texts.iter().any(|text| text.len() > EASILY_READ) {
                result.message += &locate(call, &notation, wanted, &reply.value);
            }
            result
        }
        ("value", Expected::Raises) => {
            judge::mismatch(Some(shown), "an error", &notation.brief(&reply.value))
        }
        ("raised", Expected::Raises) if !STACK_OVERFLOWS.iter().any(|start| said().starts_with(start)) => {
            passed(said().lines().next().unwrap_or_default().into())
        }
        ("raised" | "failed", _) => CaseResult::failed(Reason::RuntimeError, format!("{shown}: {}", said())),
        ("memory", _) => {
            let failure = CaseResult::failed(Reason::Memory, format!("{shown}: {}", said()));
            CaseResult { limit: Some("memory".into()), ..failure }
        }
        ("missing", _) => CaseResult::failed(Reason::MissingFunction, said()),
        ("syntax", _) => CaseResult::failed(Reason::CompileError, said()),
        _ => unanswered(shown, wire::Error::Malformed, &Ending::Ready),
    }
}

/// A line that says where two values differ. Their texts may differ sooner, in ways that are allowed.
fn locate(call: &Call, notation: &Notation, wanted: &Value, seen: &Value) -> String {
    let (path, (wanted, seen)) = call.comparison.first_difference(wanted, seen);
    let path: String = path.iter().map(|step| format!("[{}]", notation.brief(step))).collect();
    let place = if path.is_empty() { path.clone() } else { format!("at {path}: ") };
    match (wanted.items(), seen.items()) {
        (Some(wanted), Some(seen)) => format!("\n{place}expected {} items, saw {}", wanted.len(), seen.len()),
        _ if path.is_empty() => String::new(),
        _ => format!("\n{place}expected {}, saw {}", notation.brief(wanted), notation.brief(seen)),
    }
}
