//! Which files are compiled, and which are only included.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::language::compiled::{Project, Source};
use crate::language::syntax::Node;

const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"];

pub fn is_header(source: &Source) -> bool {
    source.path.extension().is_some_and(|extension| HEADERS.iter().any(|header| extension == *header))
}

/// Each `#include "NAME"`, with its name.
pub fn local_includes(source: &Source) -> impl Iterator<Item = (Node<'_>, &str)> {
    source
        .nodes()
        .filter(|at| at.node.kind() == "preproc_include")
        .filter_map(|at| Some((at.node, source.field(at.node, "path").strip_prefix('"')?.strip_suffix('"')?)))
}

/// The indexes of the files that `source` includes, directly or not.
pub fn reached(project: &Project, source: &Source) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![source]);
    while let Some(source) = pending.pop() {
        for (_, name) in local_includes(source) {
            let at = |path: PathBuf| project.files.iter().position(|file| file.path == path);
            let file = at(resolved(&source.dir().join(name))).or_else(|| at(resolved(name.as_ref())));
            pending.extend(file.filter(|file| found.insert(*file)).map(|file| &project.files[file]));
        }
    }
    found
}

fn resolved(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// The files under test that are neither headers nor included by another that is compiled.
pub fn compiled(project: &Project) -> Vec<usize> {
    let mut units: Vec<_> =
        project.listed().filter(|(_, source)| !is_header(source)).map(|(file, _)| file).collect();
    // A lone file need not even be parsed.
    for file in if units.len() > 1 { units.clone() } else { Vec::new() } {
        if units.contains(&file) {
            let included = reached(project, &project.files[file]);
            units.retain(|other| *other == file || !included.contains(other));
        }
    }
    units
}

/// The files that a function can be called from, each with itself and all that it includes.
pub fn scopes(project: &Project) -> Vec<(usize, Vec<usize>)> {
    let headers = project.listed().filter(|(_, source)| is_header(source)).map(|(file, _)| file);
    let mut scopes: Vec<(usize, Vec<usize>)> = Vec::new();
    for file in compiled(project).into_iter().chain(headers) {
        if !scopes.iter().any(|(_, files)| files.contains(&file)) {
            let included = reached(project, &project.files[file]).into_iter().filter(|other| *other != file);
            scopes.push((file, std::iter::once(file).chain(included).collect()));
        }
    }
    scopes
}
