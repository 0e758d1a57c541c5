//! Resolving `requires`: which tests an unmet prerequisite keeps from counting.

use std::collections::HashMap;

use super::{Finding, Status};

/// The status that an unmet prerequisite imposes, and that prerequisite's id.
pub type Gate = Option<(Status, String)>;

/// What each prerequisite, by id, imposes on the tests that require it.
type Imposed<'a> = HashMap<&'a str, Option<Status>>;

/// Each test's gate. The plan has ruled out cycles.
pub fn of(tests: &[Finding]) -> Vec<Gate> {
    let mut members: HashMap<_, Vec<&Finding>> = required(tests).map(|id| (id, Vec::new())).collect();
    for test in tests {
        let id = test.info.id.as_str();
        for above in id.match_indices('/').map(|(at, _)| &id[..at]).chain([id]) {
            members.entry(above).and_modify(|found| found.push(test));
        }
    }
    // A stack of our own, since a chain of prerequisites can be as long as the suite.
    let mut pending: Vec<_> = required(tests).map(|id| (id, false)).collect();
    let mut imposed = Imposed::new();
    while let Some((id, ready)) = pending.pop() {
        if ready {
            let each = members[id].iter().filter_map(|test| imposes(test, &imposed));
            imposed.insert(id, each.min_by_key(|status| precedence(*status)));
        } else if !imposed.contains_key(id) {
            imposed.insert(id, None);
            pending.push((id, true));
            pending.extend(required(members[id].iter().copied()).map(|id| (id, false)));
        }
    }
    tests.iter().map(|test| gate(test, &imposed)).collect()
}

fn required<'a>(tests: impl IntoIterator<Item = &'a Finding>) -> impl Iterator<Item = &'a str> {
    tests.into_iter().flat_map(|test| &test.info.requires).map(String::as_str)
}

fn gate(test: &Finding, imposed: &Imposed) -> Gate {
    let unmet = required([test]).filter_map(|id| Some(((*imposed.get(id)?)?, id.to_owned())));
    unmet.min_by_key(|(status, _)| precedence(*status))
}

/// What `test` imposes on those that require it.
fn imposes(test: &Finding, imposed: &Imposed) -> Option<Status> {
    let status = match (&test.hand, gate(test, imposed)) {
        (Some(hand), _) => Status::of(&hand.percent),
        (None, Some((status, _))) => status,
        (None, None) => test.result.as_ref().map_or(Status::Error, |result| result.status),
    };
    match status {
        Status::Passed => None,
        Status::Deferred | Status::Error => Some(status),
        _ => Some(Status::Skipped),
    }
}

/// A prerequisite that certainly failed settles the matter, whatever the others turn out to be.
fn precedence(imposed: Status) -> u8 {
    match imposed {
        Status::Skipped => 0,
        Status::Error => 1,
        _ => 2,
    }
}
