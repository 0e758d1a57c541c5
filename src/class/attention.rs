//! What staff should look into, with the students who share a concern named together.

use std::collections::BTreeMap;

use super::manifest::Student;
use super::row::Row;
use super::{Overview, count, some_of, store};
use crate::report::shell_word;

/// How many names, or concerns of one rank, are spelled out.
pub const MAX_NAMES: usize = 10;

/// A line for each concern, the gravest first. `folder` is what to call the results folder.
pub fn lines(overview: &Overview, folder: &str) -> Vec<String> {
    let review = format!("run `runtests review {}`", shell_word(folder));
    let mut ranks = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (student, row) in &overview.rows {
        for (rank, concern) in concerns(student, row, &review) {
            ranks.entry(rank).or_default().entry(concern).or_default().push(student.person.name.as_str());
        }
    }
    let mut lines = Vec::new();
    for rank in ranks.values() {
        for (concern, names) in rank.iter().take(MAX_NAMES) {
            lines.push(format!(
                "{} ({}): {concern}",
                count(names.len(), "student"),
                some_of(names, MAX_NAMES)
            ));
        }
        if rank.len() > MAX_NAMES {
            lines.push(format!("and more: see the status column of {}", store::MARKS));
        }
    }
    lines
}

/// What needs attention for one student, each with its rank, the gravest first.
fn concerns(student: &Student, row: &Row, review: &str) -> impl Iterator<Item = (usize, String)> + use<> {
    let fault = row.fault.as_deref().unwrap_or_default();
    let concerns = [
        (row.errors > 0).then(|| format!("error, so no mark: {fault}")),
        (row.errors == 0 && row.kept > 0).then(|| format!("error, so an earlier result is shown: {fault}")),
        (row.errors + row.kept == 0 && !fault.is_empty()).then(|| fault.to_owned()),
        (row.waiting > 0).then(|| "not marked yet against the suite as it now is".to_owned()),
        (row.deferred > 0).then(|| format!("deferred to a person; {review}")),
        (!row.outdated.is_empty())
            .then(|| format!("the submission changed after it was hand-marked; {review} for another look")),
        row.trouble.clone(),
        (!student.present).then(|| "not in this download; their earlier results are kept".to_owned()),
    ];
    concerns.into_iter().enumerate().filter_map(|(rank, concern)| Some((rank, concern?)))
}
