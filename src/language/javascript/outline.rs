//! What a submission's files declare at their top level, and which of them to load.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{self, File, Tree};
use crate::language::syntax::{self, Grammar, Node};
use crate::submission::Sources;

/// A file under test.
#[derive(Debug)]
struct Script {
    path: PathBuf,
    text: String,
    names: Vec<String>,
}

/// The files under test.
#[derive(Debug)]
pub struct Outline {
    scripts: Vec<Script>,
    /// Each source that starts with a BOM, as plain UTF-8.
    pub recoded: Arc<Tree>,
}

/// Whether a file is JavaScript, by its name.
pub fn is_script(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| ["js", "mjs", "cjs"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

impl Outline {
    /// Reads the scripts that `loadcode` names, or all that it names if none looks like one.
    pub fn of(sources: &Sources) -> Self {
        let any_script = sources.paths.iter().any(|path| is_script(path));
        let named = sources.paths.iter().filter(|path| !any_script || is_script(path));
        let scripts = named.filter_map(|path| {
            let text = files::decode(&sources.tree.get(path)?.bytes).into_owned();
            Some(Script { path: path.clone(), names: top_level_names(&text), text })
        });
        let marked =
            sources.tree.files.iter().filter(|(path, file)| {
                is_script(path) && encoding_rs::Encoding::for_bom(&file.bytes).is_some()
            });
        let recoded = marked.map(|(path, file)| (path, File::new(&*files::decode(&file.bytes))));
        Self { scripts: scripts.collect(), recoded: Arc::new(recoded.collect()) }
    }

    /// Each file with its top-level names.
    pub fn declared(&self) -> Vec<(String, &[String])> {
        self.scripts.iter().map(|script| (script.path.to_string_lossy().into(), &script.names[..])).collect()
    }

    /// The files to load in search of `function`, likeliest first.
    pub fn search_order(&self, function: &str) -> Vec<String> {
        let mut scripts: Vec<_> = self.scripts.iter().collect();
        scripts.sort_by_cached_key(|script| {
            // A file that only imports the name may be a program, which should not be run.
            let imports = script.text.contains("require(");
            (!script.names.iter().any(|name| name == function), !script.text.contains(function), imports)
        });
        scripts.iter().map(|script| script.path.to_string_lossy().into()).collect()
    }

    /// The program's first file: one that no other loads, with a usual name if there are several.
    pub fn main(&self) -> Option<&Path> {
        let rank = |script: &&Script| {
            let is_loaded = self.scripts.iter().any(|other| other.uses(script));
            let stem = script.path.file_stem().unwrap_or_default();
            (is_loaded, !["main", "index", "app"].iter().any(|usual| stem.eq_ignore_ascii_case(usual)))
        };
        let first = self.scripts.iter().take(MAX_COMPARED).min_by_key(rank)?;
        Some(&first.path)
    }
}

/// Telling which files load which compares each with each, so only this many are candidates.
const MAX_COMPARED: usize = 100;

impl Script {
    /// Whether its text has a relative path that ends in the other's name.
    fn uses(&self, other: &Script) -> bool {
        let stem = format!("/{}", other.path.file_stem().unwrap_or_default().to_string_lossy());
        let mut after = self.text.match_indices(&stem).map(|(at, _)| &self.text[at + stem.len()..]);
        self.path != other.path && after.any(|rest| rest.starts_with(['.', '"', '\'']))
    }
}

fn top_level_names(source: &str) -> Vec<String> {
    let Ok(tree) = Grammar::JavaScript.parse(source) else { return Vec::new() };
    let mut names = Vec::new();
    for statement in syntax::children(tree.root_node()) {
        let declaration = statement.child_by_field_name("declaration").unwrap_or(statement);
        let targets: Vec<Node> = match declaration.kind() {
            "lexical_declaration" | "variable_declaration" => syntax::children(declaration),
            _ => vec![declaration],
        };
        for pattern in targets.iter().filter_map(|target| target.child_by_field_name("name")) {
            let bound = syntax::walk(pattern).filter(|visit| {
                matches!(visit.node.kind(), "identifier" | "shorthand_property_identifier_pattern")
            });
            names.extend(bound.map(|visit| syntax::text(visit.node, source).to_owned()));
        }
    }
    names
}
