//! The students' package: the public tests, and nothing else.
//!
//! A directory above a public test may hold files, options and comments that only other tests use.
//! So nothing is copied wholesale: the package is built up from what is in force at each public leaf.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Error;
use super::package::{Contents, carried};
use crate::files::Tree;
use crate::options::{self, Form, Kind};
use crate::record::Visibility;
use crate::sexp::Problem;
use crate::suite::{self, Plan, Test};

/// The package's files.
pub fn for_students(plan: &Plan) -> Result<Tree, Error> {
    let assignment = &plan.assignment;
    let is_public = |test: &&Test| test.info.selected && test.info.visibility == Visibility::Public;
    let tests: Vec<_> = plan.tests.iter().filter(is_public).collect();
    if tests.is_empty() {
        let help = "write (visibility public) in the options.ss of the tests that students may have";
        return Err(Problem::at(&assignment.hierarchy, "no test is public").help(help).into());
    }
    let mut contents = Contents::new(plan, &tests)?;
    let mut in_force = HashSet::new();
    for test in &tests {
        contents.add_empty(&test.state.dir);
        for path in files_of(test) {
            contents.add(path)?;
        }
        for form in test.state.forms.values().flatten().filter(|form| in_force.insert(position(form))) {
            for path in carried(form) {
                refuse_solutions(plan, form, &path)?;
                contents.add(&path)?;
            }
        }
    }

    let ids: BTreeSet<_> = tests
        .iter()
        .flat_map(|test| suite::lineage(&test.state.id))
        .filter(|id| *id != suite::TOP_ID)
        .collect();
    // The total of a directory's public tests is not its `worth`, so each leaf is given its own.
    let scaled = tests.iter().filter(|test| !test.scaled_by.is_empty());
    let scaled: std::collections::HashMap<_, _> =
        scaled.map(|test| (&test.state.dir, &test.info.value)).collect();
    for id in &ids {
        let dir = assignment.hierarchy.join(id);
        let path = suite::scheme_file(&dir, "options")?;
        let forms = path.as_ref().and_then(|path| Form::read_all(path, &mut Vec::new())).unwrap_or_default();
        let kept = forms.iter().filter(|form| form.name == "language" || in_force.contains(&position(form)));
        let mut text: String = kept.map(|form| written(form, &ids) + "\n").collect();
        text.extend(scaled.get(&dir).map(|value| format!("(worth {value})\n")));
        if !text.is_empty() {
            contents.insert(&path.unwrap_or_else(|| dir.join("options.ss")), &text);
        }
    }
    Ok(contents.under(Path::new("")).0)
}

fn position(form: &Form) -> (PathBuf, usize) {
    (form.datum.span.source.path.clone(), form.datum.span.range.start)
}

/// A form's text, less any prerequisite that is not among the public `ids`.
fn written(form: &Form, ids: &BTreeSet<&str>) -> String {
    if form.name != "requires" {
        return form.datum.span.text().into();
    }
    let public =
        form.values.iter().filter(|id| id.text().is_some_and(|id| ids.contains(id.trim_end_matches('/'))));
    format!("(requires{})", public.map(|id| format!(" {}", id.span.text())).collect::<String>())
}

/// The files that a test uses, which leaves out any of a kind that a deeper one replaced.
fn files_of(test: &Test) -> impl Iterator<Item = &PathBuf> {
    let state = &test.state;
    let decided_at = state.kind_origin.as_ref().map_or(0, |(_, depth)| *depth);
    let own = state.files.iter().filter(move |(role, file)| {
        let makes_a_kind = ["test.", "Test.", "cases."].iter().any(|stem| role.starts_with(stem));
        state.kind == Kind::Custom
            || !suite::is_base_role(role) && (!makes_a_kind || file.depth >= decided_at)
    });
    let data = test.cases.iter().flat_map(|case| case.input.iter().chain(&case.output));
    own.filter(|_| state.kind != Kind::Manual).map(|(_, file)| &file.path).chain(data)
}

fn refuse_solutions(plan: &Plan, form: &Form, path: &Path) -> Result<(), Problem> {
    let root = options::normalize(&plan.assignment.root);
    match ["solution", "variants"].into_iter().find(|secret| path.starts_with(root.join(secret))) {
        Some(secret) => Err((form
            .datum
            .problem(format!("a public test uses a file of {secret}/, which students must not have")))
        .help("move the file, or make the test (visibility shown)")),
        None => Ok(()),
    }
}
