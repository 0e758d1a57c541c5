//! Follows each use to the student's definitions, or else finds it to be a name from outside.

use std::collections::HashMap;

use super::facts::{
    CONSTRUCTOR, DEFAULT_EXPORT, Def, DefKind, EXPORTS, Finding, Manner, ScopeKind, Use, What,
};
use super::graph::{Edge, Graph, Strength};
use super::load::Program;
use super::lookup::{Lookup, Receiver};
use super::preparing::Preparing;
use super::rules::{among, joined};
use super::unlisted::is_in_package;
use crate::language::syntax::Grammar;

/// How many imports one use may be followed through, since files can import each other in a circle.
const MAX_HOPS: usize = 128;

/// Methods that a student's class so often shares with a library's that the name alone settles nothing.
const COMMON_METHODS: &str = "add append clear close contains copy count empty equals extend find get has \
    hashCode index indexOf insert isEmpty is_empty items join keys len length next peek pop push put read \
    remove reverse set size sort toString top update values write compareTo clone cmp eq fmt hash iter \
    begin end String Len";

/// A program's uses, resolved.
#[derive(Debug, Default)]
pub struct Links {
    pub graph: Graph,
    pub findings: Vec<Finding>,
    pub preparing: Preparing,
    /// The nodes that a test means by each top-level name.
    pub entries: HashMap<String, Vec<usize>>,
    /// The node for the members of each name, in the classes that are reached.
    pub members: HashMap<String, usize>,
}

/// Which of a name's definitions a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Among {
    All,
    /// Methods that could be called on a value, in the classes that are reached.
    Methods,
}

struct Linker<'a> {
    program: &'a Program,
    lookup: Lookup<'a>,
    links: Links,
    groups: HashMap<(usize, Manner, Among), usize>,
    /// For a variable, the top-level statements that may change it.
    changers: HashMap<usize, Vec<usize>>,
    hops: usize,
}

/// Resolves every use in `program`.
pub fn link(program: &Program) -> Links {
    let facts = &program.facts;
    let lookup = Lookup::new(facts, program.grammar);
    let mut changers: HashMap<_, Vec<_>> = HashMap::new();
    let (changes, uses): (Vec<_>, Vec<_>) =
        facts.uses.iter().partition(|used| used.manner == Manner::Changed);
    for change in changes.into_iter().filter(|change| facts.defs[change.def].kind == DefKind::Statement) {
        let variable =
            lookup.head(change).filter(|name| lookup.any_def(*name, |def| def.kind == DefKind::Statement));
        variable.into_iter().for_each(|name| changers.entry(name).or_default().push(change.def));
    }
    let links = Links {
        graph: Graph(vec![Vec::new(); facts.defs.len()]),
        preparing: Preparing::new(&lookup),
        ..Links::default()
    };
    let mut linker = Linker { program, lookup, links, groups: HashMap::new(), changers, hops: 0 };
    for (outer, inner) in &facts.contains {
        linker.links.graph.0[*outer].push(Edge::new(*inner, Strength::Needs));
    }
    uses.into_iter().for_each(|used| linker.resolve(used));
    linker.add_imports();
    linker.add_entries();
    let mut links = linker.links;
    links.findings.extend(links.graph.recursion());
    links
}

impl<'a> Linker<'a> {
    fn add_imports(&mut self) {
        let facts = self.lookup.facts;
        for import in &facts.imports {
            let found = self.program.module(facts.defs[import.def].file, &import.module);
            if !import.module.is_empty() && found.is_none() {
                let what = What::Import(import.module.clone());
                self.links.findings.push(Finding { what, def: import.def, line: import.line });
            }
        }
    }

    fn add_entries(&mut self) {
        let facts = self.lookup.facts;
        let direct = |file: usize| file < self.program.named || self.lookup.rules.shared_globals;
        let files = facts.files.iter().enumerate();
        let (direct, imported): (Vec<_>, Vec<_>) = files.partition(|(index, _)| direct(*index));
        for (index, def) in facts.defs.iter().enumerate() {
            if def.kind == DefKind::Alias && def.file < self.program.named {
                self.links.entries.entry(def.name.clone()).or_default().push(index);
            }
        }
        for (rank, (_, file)) in direct.iter().chain(&imported).enumerate() {
            for (word, name) in &facts.scopes[file.scope].names {
                let shadowed = rank >= direct.len() && self.links.entries.contains_key(word);
                if !shadowed && !facts.names[*name].defs.is_empty() {
                    let node = self.group(*name, Manner::Mentioned, Among::All);
                    self.links.entries.entry(word.clone()).or_default().push(node);
                }
            }
        }
        for (word, name) in facts.classes.get(EXPORTS).into_iter().flatten() {
            let node = self.group(*name, Manner::Mentioned, Among::All);
            self.links.entries.insert(word.clone(), vec![node]);
        }
        for (word, name) in &facts.members {
            let node = self.group(*name, Manner::Mentioned, Among::Methods);
            self.links.members.insert(word.clone(), node);
        }
    }

    fn resolve(&mut self, used: &Use) {
        let facts = self.lookup.facts;
        let Some((head, rest)) = used.path.split_first() else { return };
        self.hops = 0;
        if let Some(words) = &used.receiver {
            let inherited = words.first().is_some_and(|word| word == "super");
            let receiver = if inherited { Receiver::Inherited } else { self.lookup.of_type(words) };
            return self.members(used, receiver, &used.path);
        }
        let class = facts.scopes[used.scope].class.as_deref();
        match class {
            Some(class) if among(self.lookup.rules.selves, head) => {
                self.members(used, Receiver::Own(class), rest)
            }
            Some(_) if head == "super" && self.lookup.grammar != Grammar::Rust => {
                self.members(used, Receiver::Inherited, rest);
            }
            // Bare Java methods are put in a class for the student.
            None if head == "this" && self.lookup.grammar == Grammar::Java => {
                self.resolve(&Use { path: rest.to_vec(), ..used.clone() });
            }
            None if head == "this" => self.members(used, Receiver::Unknown, rest),
            _ => {
                let file = facts.defs[used.def].file;
                match self.lookup.head(used) {
                    Some(name) => self.follow(used, file, name, &used.path),
                    None if self.through_wildcards(used, file, &used.path) => {}
                    None => self.outside(used, What::Name(self.unprefixed(file, &used.path))),
                }
            }
        }
    }

    /// Follows `path`, whose first part is `name` in `file`.
    fn follow(&mut self, used: &Use, file: usize, name: usize, path: &[String]) {
        let bound = &self.lookup.facts.names[name];
        let Some((head, rest)) = path.split_first() else { return };
        for alias in &bound.aliases {
            let whole = [alias, rest].concat();
            if !self.imported(used, file, &whole) {
                self.outside(used, What::Name(whole));
            }
        }
        if bound.namespace && !rest.is_empty() {
            if !self.imported(used, file, rest) {
                self.outside(used, What::Name(path.to_vec()));
            }
        } else if bound.aliases.is_empty() || !bound.defs.is_empty() {
            let direct = rest.is_empty() || (rest.len() == 1 && among("call apply bind", &rest[0]));
            self.edge(used, name, direct, Strength::Calls, Among::All);
            if used.manner.is_call() && rest.is_empty() {
                let constructors = self.lookup.member(head, CONSTRUCTOR);
                constructors
                    .into_iter()
                    .for_each(|name| self.edge(used, name, true, Strength::Calls, Among::All));
            }
            self.members(used, self.lookup.receiver(head), rest);
        }
    }

    /// Follows a full path into the student's own files, if that is where it leads.
    fn imported(&mut self, used: &Use, file: usize, path: &[String]) -> bool {
        let facts = self.lookup.facts;
        self.hops += 1;
        if self.hops > MAX_HOPS {
            return false;
        }
        if self.lookup.grammar == Grammar::Go {
            let own = path.windows(2).enumerate().find_map(|(at, pair)| {
                let name = *facts.globals.get(&pair[1])?;
                let in_package = |def: &Def| is_in_package(&facts.files[def.file].path, &pair[0]);
                self.lookup.any_def(name, in_package).then(|| (name, &path[at + 1..]))
            });
            return own.inspect(|(name, rest)| self.follow(used, file, *name, rest)).is_some();
        }
        if self.lookup.rules.shared_globals {
            let name = path.first().and_then(|head| facts.globals.get(head));
            return name.inspect(|name| self.follow(used, file, **name, path)).is_some();
        }
        let Some((module, rest)) = self.program.module(file, path) else { return false };
        let names = &facts.scopes[facts.files[module].scope].names;
        if let Some(name) =
            rest.first().and_then(|head| self.lookup.member(EXPORTS, head).or(names.get(head).copied()))
        {
            self.follow(used, module, name, rest);
        } else if let Some(name) = names.get(DEFAULT_EXPORT) {
            self.follow(used, module, *name, &[&[DEFAULT_EXPORT.to_owned()], rest].concat());
        } else {
            return rest.is_empty() || self.through_wildcards(used, module, rest);
        }
        true
    }

    /// Follows a bare name into one of the student's files that `file` imports whole.
    fn through_wildcards(&mut self, used: &Use, file: usize, path: &[String]) -> bool {
        let (source, lookup) = (&self.lookup.facts.files[file], &self.lookup);
        let qualified = self.unprefixed(file, path);
        if qualified != path {
            return self.imported(used, file, &qualified);
        }
        // A class or a namespace that is opened may well lack the name.
        let has_it = |module: &&Vec<String>| match (lookup.rules.shared_globals, module.last()) {
            (true, Some(class)) => lookup.member(class, &path[0]).is_some(),
            _ => self.program.module(file, module).is_some(),
        };
        let modules: Vec<_> = source.wildcards.iter().filter(has_it).collect();
        modules.into_iter().any(|module| self.imported(used, file, &[module, path].concat()))
    }

    /// `path`, with any `prefix-in` undone.
    fn unprefixed(&self, file: usize, path: &[String]) -> Vec<String> {
        let mut prefixes = self.lookup.facts.files[file].prefixes.iter().take(MAX_HOPS);
        let undone =
            prefixes.find_map(|(prefix, module)| Some(joined(module, path[0].strip_prefix(prefix)?)));
        undone.unwrap_or_else(|| path.to_vec())
    }

    /// Follows the members in `path`, the first of which belongs to `receiver`.
    fn members(&mut self, used: &Use, mut receiver: Receiver<'a>, path: &[String]) {
        for (index, word) in path.iter().enumerate() {
            let last = index + 1 == path.len();
            if !self.own_member(used, receiver, word, last) && self.could_be_method(used, word, last) {
                self.outside(used, What::Method(word.clone()));
            }
            receiver = self.lookup.receiver(word);
        }
    }

    /// Adds the edges for one member, and says whether it is the student's.
    fn own_member(&mut self, used: &Use, receiver: Receiver, word: &str, last: bool) -> bool {
        let facts = self.lookup.facts;
        let manner = if last { used.manner } else { Manner::Read };
        let calls = last && (manner.is_call() || !facts.fields.contains(word));
        let exact = match receiver {
            Receiver::Library => return false,
            Receiver::Own(class) => {
                self.lookup.member(class, word).filter(|name| self.lookup.suits(*name, manner))
            }
            Receiver::Inherited | Receiver::Unknown => None,
        };
        exact.into_iter().for_each(|name| self.edge(used, name, calls, Strength::Calls, Among::All));
        let own_field = matches!(receiver, Receiver::Own(_)) && facts.fields.contains(word);
        let Some(&name) = facts.members.get(word) else { return exact.is_some() || own_field };
        let one_class = facts.names[name].defs.len() == 1;
        let strength = match receiver {
            _ if exact.is_some() => Strength::Needs,
            Receiver::Inherited => Strength::Needs,
            Receiver::Own(_) if !one_class => Strength::Needs,
            _ if one_class && !among(COMMON_METHODS, word) => Strength::Calls,
            _ => Strength::MayCall,
        };
        self.edge(used, name, calls, strength, Among::Methods);
        let lookup = &self.lookup;
        let is_method = lookup.any_def(name, |def| {
            def.kind != DefKind::Statement && !def.is_static && lookup.fits(def, manner)
        });
        exact.is_some() || own_field || is_method
    }

    /// Whether a member that is no method of the student's could be a library's method, and not data.
    fn could_be_method(&self, used: &Use, word: &str, last: bool) -> bool {
        match self.lookup.grammar {
            Grammar::C => false,
            _ if last && used.manner.is_call() => true,
            Grammar::Cpp | Grammar::Rust => false,
            _ => !self.lookup.facts.fields.contains(word),
        }
    }

    fn outside(&mut self, used: &Use, what: What) {
        if used.manner != Manner::Mentioned {
            self.links.findings.push(Finding { what, def: used.def, line: used.line });
        }
    }

    /// An edge to the definitions of `name`, which the use calls or passes on only if it is `direct`.
    fn edge(&mut self, used: &Use, name: usize, direct: bool, strength: Strength, among: Among) {
        let facts = self.lookup.facts;
        if facts.names[name].defs.is_empty() {
            return;
        }
        let manner = if direct { used.manner } else { Manner::Mentioned };
        let to = self.group(name, manner, among);
        let strength = if manner == Manner::Mentioned { Strength::Needs } else { strength };
        let in_function = match facts.defs[used.def].kind {
            DefKind::Statement => facts.scopes[used.scope].kind != ScopeKind::File,
            kind => kind == DefKind::Function,
        };
        let edge = Edge { line: in_function.then_some(used.line), ..Edge::new(to, strength) };
        self.links.graph.0[used.def].push(edge);
    }

    /// The node for those definitions of `name` that a use could mean.
    fn group(&mut self, name: usize, manner: Manner, among: Among) -> usize {
        if let Some(node) = self.groups.get(&(name, manner, among)) {
            return *node;
        }
        let facts = self.lookup.facts;
        let meant = facts.names[name].defs.iter().copied().filter(|def| {
            let def = &facts.defs[*def];
            self.lookup.fits(def, manner) && !(def.is_static && among == Among::Methods)
        });
        let meant: Vec<_> = meant.collect();
        let overloaded = self.lookup.rules.overloads && meant.len() > 1;
        let edges = meant.into_iter().map(|def| {
            let strength = match facts.defs[def].kind {
                DefKind::Function if overloaded => Strength::MayCall,
                DefKind::Function | DefKind::Macro => Strength::Calls,
                DefKind::Statement if manner.is_call() => Strength::Calls,
                DefKind::Statement | DefKind::Type | DefKind::Alias => Strength::Needs,
            };
            Edge { if_class_reached: among == Among::Methods, ..Edge::new(def, strength) }
        });
        let changers = self.changers.get(&name).into_iter().flatten();
        let node =
            self.links.graph.add(edges.chain(changers.map(|def| Edge::new(*def, Strength::Needs))).collect());
        self.groups.insert((name, manner, among), node);
        node
    }
}
