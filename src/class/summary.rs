//! The end of a run: the class's own files, and what staff should be told.

use std::collections::BTreeMap;

use super::attention::MAX_NAMES;
use super::row::Mark;
use super::store::{self, Writer};
use super::{Error, Overview, Results, attention, count, index, some_of};
use crate::mark;
use crate::report::harmless_line;

/// Each student's last known total when a run last finished. It outlives a killed run, so the
/// resumed one still says all that moved.
const ANNOUNCED: &str = "announced.json";

/// How a run came out.
#[derive(Debug, Default)]
pub struct Summary {
    /// How many were marked, and the averages.
    pub headline: String,
    /// Whose marks moved, and what needs attention.
    pub details: Vec<String>,
    /// Whether something could not be marked.
    pub has_errors: bool,
    /// Whether something waits for a person.
    pub has_deferred: bool,
}

impl Summary {
    /// Writes `marks.csv` and `index.html`, and sums up the students that are `ours`.
    pub(super) fn publish(
        results: &Results,
        writer: &Writer,
        ours: &dyn Fn(&str) -> bool,
        ignored: &[String],
    ) -> Result<Self, Error> {
        let store = &results.store;
        let _lock = store.lock_class_files()?;
        let overview = Overview::new(results)?;
        writer.write(&store.root().join(store::MARKS), &overview.marks().to_spreadsheet()?)?;
        writer.write(&store.root().join(store::INDEX), index::page(&overview)?.as_bytes())?;

        let mut summary = Self::of(&overview, ours);
        let before = store::read_if_present(&store.own(ANNOUNCED))?.unwrap_or_default();
        let mut totals = serde_json::from_slice(&before).unwrap_or_default();
        summary.details.splice(0..0, moves(&overview, &mut totals, ours));
        writer.write(&store.own(ANNOUNCED), &serde_json::to_vec(&totals).map_err(std::io::Error::from)?)?;
        if !ignored.is_empty() {
            summary
                .details
                .push(format!("Passed over, as nobody's submission: {}", some_of(ignored, MAX_NAMES)));
        }
        summary.details.iter_mut().for_each(|line| *line = harmless_line(line).into_owned());
        Ok(summary)
    }

    /// Sums up the students that are `ours`, writing nothing.
    pub(super) fn of(overview: &Overview, ours: &dyn Fn(&str) -> bool) -> Self {
        let rows: Vec<_> = overview.rows.iter().filter(|(student, _)| ours(&student.person.name)).collect();
        let whole = overview.rows.iter().filter(|(_, row)| row.total.is_some()).count();
        let averages = overview.averages().map(|averages| format!("; {averages}")).unwrap_or_default();
        let mut summary = Self {
            headline: format!("{whole} of {} fully marked{averages}", count(overview.rows.len(), "student")),
            details: Vec::new(),
            has_errors: rows
                .iter()
                .any(|(_, row)| row.errors + row.kept + row.waiting > 0 || row.fault.is_some()),
            has_deferred: rows.iter().any(|(_, row)| row.deferred > 0),
        };
        let root = overview.results.store.root().to_string_lossy();
        summary.details.extend(attention::lines(overview, &root).iter().map(|line| format!("  {line}")));
        let suspects = overview.suspects();
        if !suspects.is_empty() {
            summary.details.push(format!("  nearly everyone fails {}", some_of(&suspects, MAX_NAMES)));
        }
        if !summary.details.is_empty() {
            summary.details.insert(0, "Needs attention:".into());
        }
        summary
    }
}

/// Says whose totals differ from `totals`, and brings those up to date.
fn moves(
    overview: &Overview,
    totals: &mut BTreeMap<String, Mark>,
    ours: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (student, row) in &overview.rows {
        let name = &student.person.name;
        let Some(Mark(now)) = row.total.as_ref().filter(|_| ours(name) || !student.present) else { continue };
        if let Some(Mark(before)) =
            totals.insert(name.clone(), Mark(now.clone())).filter(|before| before.0 != *now)
        {
            let sign = if *now > before { "+" } else { "" };
            let [by, before, now] = [&(now - &before), &before, now].map(mark::show);
            lines.push(format!("  {name}: {before} -> {now} ({sign}{by})"));
        }
    }
    if !lines.is_empty() {
        lines.insert(0, format!("Marks moved for {}:", count(lines.len(), "student")));
    }
    lines
}
