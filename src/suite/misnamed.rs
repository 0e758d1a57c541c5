//! Files that an editor, or a system that ignores letter case, has renamed. Ignoring one would
//! quietly change the marks.

use std::path::Path;

use super::cases::is_base_role;
use super::listing::{Data, Directory, name, role};
use crate::options::State;
use crate::sexp::Problem;

/// The options and cases files of `dir` that go by another name.
pub fn options_and_cases(dir: &Directory, data: &Data) -> Vec<Problem> {
    let has = |meant: &str| match meant {
        "options.ss" => dir.has_options,
        _ => dir.files.iter().any(|file| role(file) == meant),
    };
    find(dir, data, |meant| matches!(meant, "options.ss" | "cases.ss" | "cases.json") && !has(meant))
}

/// The input and expected files that a program test lacks, because they go by another name.
pub fn input_and_output(dir: &Directory, data: &Data, state: &State) -> Vec<Problem> {
    find(dir, data, |meant| is_base_role(meant) && !state.files.contains_key(meant))
}

fn find(dir: &Directory, data: &Data, is_lacking: impl Fn(&str) -> bool) -> Vec<Problem> {
    let problem = |file: &Path| {
        let meant = Some(meant(&name(file))).filter(|meant| *meant != name(file))?;
        (is_lacking(&role(meant.as_ref())) && !data.names(file)).then(|| {
            Problem::at(file, format!("`{}` would be ignored: did you mean `{meant}`?", name(file)))
                .help("rename it, or name it in (files ...) if it is data")
        })
    };
    dir.files.iter().filter_map(|file| problem(file)).collect()
}

/// `name` without what Notepad or DrRacket adds, and in lower case but for a case's own name.
fn meant(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let lower = lower.strip_suffix(".txt").unwrap_or(&lower).replace(".ss.rkt", ".ss");
    match lower.rsplit_once('.') {
        Some((stem, extension @ ("in" | "out" | "ans"))) if name.is_char_boundary(stem.len()) => {
            format!("{}.{extension}", &name[..stem.len()])
        }
        _ => lower,
    }
}
