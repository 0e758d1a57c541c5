//! Functions that run while the code loads, and may set a global that a test then reads.
//!
//! Nothing in the test's code calls them, and whether their work is a part of its answer takes a
//! person to tell: one may fill a table of answers, and another only add to a log.

use std::collections::{HashMap, HashSet};

use super::facts::{DefKind, Manner, ScopeKind, Use};
use super::graph::Graph;
use super::lookup::Lookup;

#[derive(Debug, Default)]
pub struct Preparing {
    globals: HashMap<usize, Global>,
    /// The definitions that run code as the file loads: statements, and functions with a decorator.
    at_load: HashSet<usize>,
}

/// A global that a function may change.
#[derive(Debug, Default)]
struct Global {
    setters: Vec<usize>,
    users: Vec<usize>,
}

impl Preparing {
    pub fn new(lookup: &Lookup) -> Self {
        let facts = lookup.facts;
        let in_statement = |used: &Use| facts.defs[used.def].kind == DefKind::Statement;
        let top_level: HashSet<_> =
            facts.files.iter().flat_map(|file| facts.scopes[file.scope].names.values()).collect();
        let is_global = |name: &usize| {
            // One that only a `global` statement brings about has no definition.
            let is_undefined = facts.names[*name].defs.is_empty() && facts.names[*name].aliases.is_empty();
            lookup.any_def(*name, |def| def.kind == DefKind::Statement)
                || (is_undefined && top_level.contains(name))
        };
        let mut globals = HashMap::<_, Global>::new();
        for change in facts.uses.iter().filter(|used| used.manner == Manner::Changed && !in_statement(used)) {
            if let Some(name) = lookup.head(change).filter(is_global) {
                globals.entry(name).or_default().setters.push(change.def);
            }
        }
        if globals.is_empty() {
            return Self::default();
        }
        let mut at_load = HashSet::new();
        for used in &facts.uses {
            if let Some(global) = lookup.head(used).and_then(|name| globals.get_mut(&name)) {
                global.users.push(used.def);
            }
            if in_statement(used) || facts.scopes[used.scope].kind == ScopeKind::File {
                at_load.insert(used.def);
            }
        }
        Self { globals, at_load }
    }

    /// The code that runs at load, and leads to a change in a global which the `reached` code uses.
    pub fn roots(&self, graph: &Graph, reached: &[bool]) -> Vec<usize> {
        let used = self.globals.values().filter(|global| global.users.iter().any(|user| reached[*user]));
        let setters: Vec<_> =
            used.flat_map(|global| &global.setters).copied().filter(|setter| !reached[*setter]).collect();
        if setters.is_empty() {
            return Vec::new();
        }
        let leads_to_one = graph.leading_to(setters);
        self.at_load.iter().copied().filter(|def| leads_to_one[*def]).collect()
    }
}
