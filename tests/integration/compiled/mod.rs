//! C and C++, and through them what all compiled languages share.

mod c_functions;
mod cache;
mod cpp_functions;
mod memcheck;
mod programs;
mod staff_mains;

use crate::support::{Marks, dir, mark_paths};

/// A test's name, the student's file for it, its options and cases, and its verdict.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

/// Marks each row's function `f` in a file of its own. Cases that start with `[` are JSON.
#[track_caller]
fn functions(language: &str, rows: &[Row]) -> Marks {
    let (suite, submission) = (dir(&[]), dir(&[]));
    suite.write("in/options.ss", format!("(language {language}) (function f) (signature (int) int)"));
    for (id, code, cases, _) in rows {
        let (options, cases) = cases.split_at(cases.find("[{").or(cases.find("(case ")).unwrap());
        submission.write(&format!("{id}.{language}"), code);
        suite.write(&format!("in/{id}/options.ss"), format!("(loadcode {id}.{language}) {options}"));
        suite.write(&format!("in/{id}/cases.{}", if cases.starts_with('[') { "json" } else { "ss" }), cases);
    }
    mark_paths(&suite, &submission).are(&rows.iter().map(|row| (row.0, row.3)).collect::<Vec<_>>())
}

/// One case of `cases.json`, from each parameter's type and value.
fn json(parameters: &[(&str, &str)], (ty, expected): (&str, &str), inplace: u8) -> String {
    let types: Vec<_> = parameters.iter().map(|(ty, _)| ty).collect();
    let values: Vec<_> = parameters.iter().map(|(_, value)| *value).collect();
    format!(
        r#"[{{"parameters": [{}], "parameter_types": {types:?}, "expected": {expected},
              "expected_type": "{ty}", "inplace": "{inplace}"}}]"#,
        values.join(", ")
    )
}
