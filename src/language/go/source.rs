//! What a Go file declares and imports, and where its imports lead.

use std::path::{Component, Path, PathBuf};

use crate::language::compiled::{Edits, Project, Source};
use crate::language::syntax::{self, Node};

/// The name in its package clause.
pub fn package(source: &Source) -> Option<Node<'_>> {
    source.top().into_iter().find(|node| node.kind() == "package_clause")?.named_child(0)
}

/// The paths that it imports.
pub fn imports(source: &Source) -> Vec<&str> {
    let declarations = source.top().into_iter().filter(|node| node.kind() == "import_declaration");
    let paths = declarations.flat_map(syntax::walk).filter(|at| at.field == Some("path"));
    paths.map(|at| source.of(at.node).trim_matches(['"', '`'])).collect()
}

/// Each name that it declares at the top, methods included, with the node that declares it.
pub fn declared(source: &Source) -> Vec<(&str, Node<'_>)> {
    let (mut pending, mut found) = (source.top(), Vec::new());
    while let Some(node) = pending.pop() {
        match node.kind() {
            "var_declaration" | "var_spec_list" | "const_declaration" | "type_declaration" => {
                pending.extend(syntax::children(node))
            }
            _ => found.extend(
                node.children_by_field_name("name", &mut node.walk()).map(|name| (source.of(name), node)),
            ),
        }
    }
    found
}

/// The function or variable `name`.
pub fn definition<'s>(source: &'s Source, name: &str) -> Option<Node<'s>> {
    let is_wanted = |(found, node): &(&str, Node)| {
        *found == name && matches!(node.kind(), "function_declaration" | "var_spec")
    };
    declared(source).into_iter().find(is_wanted).map(|(_, node)| node)
}

/// An edit that gives its `main` another name.
pub fn rename_main(source: &Source, new: &str) -> Edits {
    let name = definition(source, "main").and_then(|main| main.child_by_field_name("name"));
    name.map(|name| (name.byte_range(), new.into())).into_iter().collect()
}

/// Edits that put it in package `main` with more `imports`, and move none of its lines.
pub fn join_main(source: &Source, imports: &[&str]) -> Edits {
    let imports: String = imports.iter().map(|import| format!("; import {import:?}")).collect();
    match package(source) {
        Some(name) => vec![(name.byte_range(), format!("main{imports}"))],
        // A clause that the parser could not make out is the compiler's to report.
        None if source.text.lines().any(|line| line.starts_with("package ")) => Vec::new(),
        None => vec![(0..0, format!("package main{imports}; /*line :1:1*/"))],
    }
}

/// The value of a directive in the `go.mod` that governs `dir`, and that file's directory.
pub fn module_setting<'d>(project: &Project, dir: &'d Path, directive: &str) -> Option<(String, &'d Path)> {
    let (file, top) = dir.ancestors().find_map(|top| Some((project.tree.get(top.join("go.mod"))?, top)))?;
    let text = crate::files::decode(&file.bytes);
    let mut lines = text.lines().map(str::split_whitespace);
    let value = lines.find_map(|mut words| (words.next()? == directive).then(|| words.next())?)?;
    Some((value.trim_matches('"').into(), top))
}

/// The directory of the project that a file in `from` means by `import`.
pub fn locate(project: &Project, from: &Path, import: &str) -> Option<PathBuf> {
    let holds_code = |dir: &PathBuf| project.files.iter().any(|source| source.dir() == dir);
    let import = Path::new(import);
    let in_module = module_setting(project, from, "module").into_iter().flat_map(|(module, top)| {
        [import.strip_prefix(module).ok().map(|rest| top.join(rest)), Some(top.join("vendor").join(import))]
    });
    // Students often leave `go.mod` out, so the end of the path will do.
    let parts: Vec<_> = import.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let by_ending = (0..parts.len()).flat_map(|start| {
        let ending: PathBuf = parts[start..].iter().collect();
        from.ancestors().map(move |top| top.join(&ending))
    });
    in_module.flatten().chain(by_ending).find(holds_code)
}
