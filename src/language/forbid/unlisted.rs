//! The files that Go and Java build though nothing imports them, because they define a name in use.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::facts::Facts;
use super::load::{Files, is_source, text};
use super::lookup::Lookup;
use super::reader;
use crate::language::syntax::{Grammar, MAX_SOURCE};

/// What the files that have not been read could supply.
#[derive(Default)]
pub struct Unlisted {
    /// Files by the top-level names that they define.
    definitions: HashMap<String, Vec<PathBuf>>,
    /// Files by the Go types, defined elsewhere, that they give methods to.
    methods: HashMap<String, Vec<PathBuf>>,
    /// How many uses have been looked at.
    seen: usize,
}

impl Unlisted {
    pub fn new(grammar: Grammar, own: &Files, named: &[PathBuf]) -> Self {
        let mut unlisted = Self::default();
        if !matches!(grammar, Grammar::Go | Grammar::Java) {
            return unlisted;
        }
        let named: HashSet<_> = named.iter().map(PathBuf::as_path).collect();
        for (path, file) in own.iter().filter(|(path, _)| is_source(grammar, path) && !named.contains(*path))
        {
            if file.bytes.len() > MAX_SOURCE || path.to_string_lossy().ends_with("_test.go") {
                continue;
            }
            let mut facts = Facts::default();
            // An error matters only if the file turns out to be wanted, when it is read again.
            let _ = reader::read(&mut facts, grammar, path, &text(grammar, file), true);
            let extended = facts.classes.keys().filter(|class| !facts.globals.contains_key(*class));
            for class in extended.filter(|class| grammar == Grammar::Go && !class.is_empty()) {
                unlisted.methods.entry(class.clone()).or_default().push(path.to_path_buf());
            }
            for name in facts.globals.into_keys() {
                unlisted.definitions.entry(name).or_default().push(path.to_path_buf());
            }
        }
        unlisted
    }

    /// The files that the uses read since the last call need.
    pub fn wanted(&mut self, facts: &Facts, grammar: Grammar) -> Vec<PathBuf> {
        let (lookup, mut wanted) = (Lookup::new(facts, grammar), Vec::new());
        for used in &facts.uses[std::mem::replace(&mut self.seen, facts.uses.len())..] {
            let Some((head, rest)) = used.path.split_first().filter(|_| used.receiver.is_none()) else {
                continue;
            };
            let folder = facts.files[facts.defs[used.def].file].path.parent();
            let defining = |name: &String| self.definitions.get(name).into_iter().flatten();
            let found = match lookup.head(used).map(|name| &facts.names[name].aliases) {
                None => defining(head).find(|path| grammar == Grammar::Java || path.parent() == folder),
                Some(aliases) => {
                    aliases.iter().filter_map(|alias| alias.last()).find_map(|last| match grammar {
                        Grammar::Java => defining(last).next(),
                        _ => defining(rest.first()?).find(|path| is_in_package(path, last)),
                    })
                }
            };
            wanted.extend(found.cloned());
            wanted.extend(self.methods.remove(head).unwrap_or_default());
        }
        wanted
    }
}

/// Whether a Go file belongs to the package whose import path ends in `last`.
pub fn is_in_package(file: &Path, last: &str) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(last))
}
