//! The students' package: the public tests, and nothing else.
//!
//! A directory above a public test may hold files, options and comments that only other tests use.
//! So nothing is copied wholesale: the package is built up from what is in force at each public leaf.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Error;
use super::package::{Contents, carried};
use crate::files::Tree;
use crate::options::{self, Form, Kind};
use crate::record::Visibility;
use crate::sexp::{Datum, Problem};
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
    let mut seen: HashMap<_, bool> =
        tests.iter().flat_map(|test| files_of(test)).map(|path| (options::normalize(path), true)).collect();
    for test in &tests {
        contents.add_empty(&test.state.dir);
        for path in files_of(test) {
            contents.add(path)?;
        }
        for form in forms_of(test).filter(|form| in_force.insert(position(form))) {
            for path in carried(form) {
                refuse_solutions(plan, form, &path)?;
                contents.add(&path)?;
            }
        }
        for (path, is_seen) in data_of(test) {
            *seen.entry(path).or_default() |= is_seen;
        }
    }
    // Its `files` form still names it, so it must exist.
    seen.iter().filter(|(_, is_seen)| !**is_seen).for_each(|(path, _)| contents.insert(path, ""));

    let ids: BTreeSet<_> = tests
        .iter()
        .flat_map(|test| suite::lineage(&test.state.id))
        .filter(|id| *id != suite::TOP_ID)
        .collect();
    // The total of a directory's public tests is not its `worth`, so each leaf is given its own.
    let scaled = tests.iter().filter(|test| !test.scaled_by.is_empty());
    let scaled: HashMap<_, _> = scaled.map(|test| (&test.state.dir, &test.info.value)).collect();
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
    // A test.ss may hold options too.
    for form in tests.iter().filter_map(|test| test.state.form("requires")) {
        let (source, range) = (&form.datum.span.source, form.datum.span.range.clone());
        if source.path.file_stem() != Some("options".as_ref()) {
            let mut text = source.text.clone();
            text.replace_range(range, &written(form, &ids));
            contents.insert(&source.path, &text);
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

/// The forms in force at a test, less any `env` whose variable a later one sets again.
fn forms_of(test: &Test) -> impl Iterator<Item = &Form> {
    let variable = |form: &Form| form.values.first().and_then(Datum::text).map(String::from);
    test.state.forms.values().flat_map(move |forms| {
        let stands = move |(index, form): &(usize, &Arc<Form>)| {
            form.name != "env" || forms[index + 1..].iter().all(|later| variable(later) != variable(form))
        };
        forms.iter().enumerate().filter(stands).map(|(_, form)| &**form)
    })
}

/// Each file that a test's `files` forms bring, and whether it is seen or a deeper one covers it.
fn data_of(test: &Test) -> Vec<(PathBuf, bool)> {
    let (forms, trees) = (test.state.forms.get("files").into_iter().flatten(), &test.state.settings.files);
    let mut data = Vec::new();
    for (index, form) in forms.enumerate().take(trees.len()) {
        let (dir, named) = (options::normalize(form.dir()), carried(form).collect::<Vec<_>>());
        for name in trees[index].files.keys() {
            // What lies outside the form's directory is known by its last name alone.
            let source = |path: &PathBuf| {
                let base = if path.starts_with(&dir) { &dir } else { path.parent()? };
                Some(base.join(name)).filter(|source| source.starts_with(path))
            };
            let is_seen = trees[index + 1..].iter().all(|deeper| deeper.get(name).is_none());
            data.extend(named.iter().filter_map(source).map(|source| (source, is_seen)));
        }
    }
    data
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
    let data = test.cases.iter().flat_map(|case| case.input.iter().chain(&case.output).chain(&case.helpers));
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
