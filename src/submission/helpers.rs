//! Giving back their names to files that the code, not `loadcode`, asks for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::names::{file_name, fold, unnumbered};
use crate::files::Tree;

/// A larger file is data, not code that names other files.
const MAX_SOURCE_BYTES: usize = 200_000;

/// Words after which a name stands for a file without its extension.
const INTRODUCERS: [&str; 9] =
    ["import", "from", "qualified", "mod", "module", "class", "interface", "enum", "record"];

/// The names that code refers to.
#[derive(Default)]
struct Mentions<'a> {
    /// Every word that holds a dot, such as `box.h`.
    files: HashSet<&'a str>,
    /// Those of them that end a quotation, by their folded form.
    quoted: BTreeMap<String, BTreeSet<&'a str>>,
    /// Modules and classes.
    stems: HashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    fn scan(&mut self, text: &'a str) {
        let is_break = |c: char| !(c.is_alphanumeric() || "_-.".contains(c));
        let mut introduced = false;
        for piece in text.split_inclusive(is_break) {
            let word = piece.trim_end_matches(is_break);
            if word.is_empty() {
                introduced &= piece == " ";
                continue;
            }
            if introduced {
                self.stems.extend(word.split('.'));
            }
            if word.contains('.') {
                self.files.insert(word);
                if piece.ends_with(['"', '\'']) {
                    self.quoted.entry(fold(word)).or_default().insert(word);
                }
            }
            let lists_more = introduced && piece.ends_with(',');
            introduced = INTRODUCERS.contains(&word) || matches!(piece, "./" | "../") || lists_more;
        }
    }

    fn asks_for(&self, name: &str) -> bool {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let object = format!("{stem}.o");
        self.files.contains(name) || self.files.contains(&*object) || self.stems.contains(stem)
    }

    /// The name that the file at `path` must have had for the code to work.
    fn true_name(&self, path: &Path, provided: &Tree) -> Option<String> {
        let name = file_name(path);
        let plain = unnumbered(&name);
        if self.files.contains(&*name) || (plain.is_some() && self.asks_for(&name)) {
            return None;
        }
        let plain = plain.unwrap_or_else(|| name.to_string());
        if let Some(spelling) = self.quoted.get(&fold(&plain)).and_then(BTreeSet::first) {
            return Some(spelling.to_string());
        }
        let lower = plain.to_lowercase();
        let known = fold(&plain) == "makefile" || provided.get(path.with_file_name(&plain)).is_some();
        if known || self.asks_for(&plain) {
            return Some(plain);
        }
        (lower.ends_with(".py") && self.asks_for(&lower)).then_some(lower)
    }
}

/// Each file that was numbered on upload or differs in letter case from how the code names it,
/// with the path that it should have. A name that two files could claim goes to neither.
pub fn renames(tree: &Tree, provided: &Tree) -> Vec<(PathBuf, PathBuf)> {
    let mut mentions = Mentions::default();
    let files = tree.files.values().chain(provided.files.values());
    for file in files.filter(|file| file.bytes.len() <= MAX_SOURCE_BYTES) {
        file.bytes.utf8_chunks().for_each(|chunk| mentions.scan(chunk.valid()));
    }
    let mut claims: BTreeMap<PathBuf, Vec<&PathBuf>> = BTreeMap::new();
    for path in tree.files.keys() {
        let wanted = mentions.true_name(path, provided).map(|name| path.with_file_name(name));
        if let Some(wanted) = wanted.filter(|wanted| tree.get(wanted).is_none()) {
            claims.entry(wanted).or_default().push(path);
        }
    }
    claims
        .into_iter()
        .filter(|(_, paths)| paths.len() == 1)
        .map(|(wanted, paths)| (paths[0].clone(), wanted))
        .collect()
}
