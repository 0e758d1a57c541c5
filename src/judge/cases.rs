//! A test's result from those of its cases.

use std::cmp::Ordering;

use crate::mark::{self, Exact};
use crate::options::Scoring;
use crate::record::{CaseResult, Reason, Status, TestResult};

/// Orders results that must all hold, the one that settles the matter first. A zero comes before a
/// deferral, since nothing that a person decides could raise it.
pub(super) fn worse(a: &CaseResult, b: &CaseResult) -> Ordering {
    let rank = |case: &CaseResult| match case.status {
        Status::Error => 0,
        Status::Failed | Status::Skipped => 1,
        Status::Deferred => 2,
        Status::Partial => 3,
        Status::Passed => 4,
    };
    rank(a).cmp(&rank(b)).then_with(|| a.exact_percent.cmp(&b.exact_percent))
}

/// A test's result from those of its cases.
pub fn test(cases: Vec<CaseResult>, scoring: Scoring) -> TestResult {
    let first = |status| cases.iter().find(|case| case.status == status);
    let lost = cases.iter().find(|case| case.status.is_marked() && case.status != Status::Passed);
    let settled = scoring == Scoring::All && lost.is_some();
    let unmarked = first(Status::Error).or(first(Status::Deferred).filter(|_| !settled));
    let Some(telling) = unmarked.or(lost).or(cases.first()) else {
        let message = "this test has no cases".into();
        return TestResult { reason: Some(Reason::Suite), message, ..TestResult::default() };
    };
    let percent = match (unmarked, lost) {
        (None, None) => mark::full(),
        (None, Some(_)) if !settled => {
            cases.iter().map(|case| &case.exact_percent).sum::<Exact>() / mark::whole(cases.len())
        }
        _ => Exact::default(),
    };
    TestResult {
        status: unmarked.map_or_else(|| Status::of(&percent), |case| case.status),
        reason: telling.reason,
        message: message(telling, &cases),
        percent,
        cases,
    }
}

/// The case's message, with enough added for a reader who sees nothing else.
fn message(telling: &CaseResult, cases: &[CaseResult]) -> String {
    let mut message = telling.message.clone();
    if telling.status == Status::Passed {
        return message;
    }
    if telling.call.is_none() && cases.iter().any(|case| case.message != message) {
        message = format!("case {}: {message}", telling.name);
    }
    let stderr = telling.stderr.trim_end();
    if telling.reason == Some(Reason::RuntimeError) && !message.contains('\n') && !stderr.is_empty() {
        message = format!("{message}\n{stderr}");
    }
    message
}
