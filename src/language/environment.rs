//! The state table as environment variables, for staff's programs.

use std::collections::BTreeMap;

use crate::options::{OPTIONS, State};
use crate::sandbox::Area;
use crate::sexp::Datum;

/// Linux refuses to start a program that has a variable of 128 KiB.
const MAX_VALUE_BYTES: usize = 64 << 10;

/// The variables for a test of `student`'s submission.
pub fn of(state: &State, student: &str) -> Vec<(String, String)> {
    let mut values: BTreeMap<&str, String> =
        OPTIONS.iter().filter_map(|spec| Some((spec.name(), spec.default?.to_owned()))).collect();
    for (name, forms) in &state.forms {
        let words: Vec<_> = forms.iter().flat_map(|form| &form.values).map(word).collect();
        values.insert(name, words.join(" "));
    }
    values.entry("forbid").and_modify(|names| *names = state.settings.forbid.join(" "));
    values.extend([
        ("submitdir", Area::Work.dir()),
        ("testdir", Area::Test.dir()),
        ("tmpdir", Area::Tmp.dir()),
        ("student", student.to_owned()),
        ("assign", state.assignment.name.clone()),
    ]);

    let mut variables = Vec::new();
    for (name, mut value) in values {
        if name.is_empty() || name.contains(['=', '\0']) {
            continue;
        }
        value.retain(|c| c != '\0');
        value.truncate(value.floor_char_boundary(MAX_VALUE_BYTES));
        if name.contains('-') {
            variables.push((name.replace('-', "_"), value.clone()));
        }
        variables.push((name.to_owned(), value));
    }
    variables
}

fn word(value: &Datum) -> String {
    value.text().map_or_else(|| value.to_value().to_string(), String::from)
}
