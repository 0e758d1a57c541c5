//! Choosing the tests of a partial run, and the problems that bear on them.

use std::collections::HashSet;
use std::path::Path;

use globset::{Glob, GlobSetBuilder};

use super::walk::Found;
use super::{Test, lineage};
use crate::sexp::Problem;

/// Selects the tests within `part` that a filter matches. `path` is what the user named.
pub fn select(tests: &mut [Test], part: &str, filters: &[String], path: &Path) -> Result<(), Problem> {
    let patterns: Vec<_> = filters.iter().map(|filter| filter.trim_end_matches('/')).collect();
    let bad = |error: globset::Error| Problem::at(path, format!("--filter: {error}"));
    let mut globs = GlobSetBuilder::new();
    for pattern in &patterns {
        globs.add(Glob::new(pattern).map_err(bad)?);
    }
    let globs = globs.build().map_err(bad)?;
    for test in tests.iter_mut() {
        let matched = |id: &str| !id.is_empty() && (patterns.contains(&id) || globs.is_match(id));
        test.info.selected = (part.is_empty() || test.info.is_within(part))
            && (patterns.is_empty() || lineage(&test.info.id).any(matched));
    }
    match patterns.first() {
        _ if tests.iter().any(|test| test.info.selected) => Ok(()),
        Some(first) => Err(Problem::at(path, format!("no test matches `{}`", patterns.join("` or `")))
            .help("an id is a path from the top of the hierarchy; `runtests explain` lists them")
            .suggest(first, tests.iter().flat_map(|test| lineage(&test.info.id)).filter(|id| id != first))),
        None => {
            Err(Problem::at(path, "there are no tests here")
                .help("it is hidden, or an option names it as data"))
        }
    }
}

/// The problems in or above any of `tests`, and those that may have changed their values.
pub fn relevant(found: Vec<Found>, tests: &[Test]) -> Vec<Problem> {
    if found.is_empty() {
        return Vec::new();
    }
    let involved: HashSet<&str> = tests.iter().flat_map(|test| lineage(&test.info.id)).chain([""]).collect();
    let bears = |found: &Found| {
        std::iter::once(&found.id).chain(&found.unbalances).any(|id| involved.contains(&**id))
    };
    found.into_iter().filter(bears).map(|found| found.problem).collect()
}
