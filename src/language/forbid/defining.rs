//! The steps by which a [`Reader`] records scopes, definitions and imports.

use std::collections::HashMap;

use super::facts::{
    CONSTRUCTOR, Def, DefKind, EXPORTS, Finding, Import, Manner, Name, Path, Scope, ScopeKind, Use, What,
};
use super::reader::{Mark, Reader, line};
use super::rules::among;
use crate::language::syntax::{Grammar, Node};

/// How many imports under one name, or of whole modules, are told apart.
const MAX_ALIASES: usize = 64;

fn entry<'n>(names: &'n mut Vec<Name>, table: &mut HashMap<String, usize>, name: &str) -> &'n mut Name {
    let index = *table.entry(name.into()).or_insert_with(|| {
        names.push(Name::unbound());
        names.len() - 1
    });
    &mut names[index]
}

impl Reader<'_> {
    pub fn file_scope(&self) -> usize {
        self.facts.files[self.file].scope
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.facts.scopes[self.at.scope].kind
    }

    pub fn found(&mut self, what: What, line: usize) {
        self.facts.findings.push(Finding { what, def: self.at.def, line });
    }

    pub fn begin_loop(&mut self, node: Node) {
        self.at.loop_start.get_or_insert(node.start_byte());
        self.found(What::Loop, line(node));
    }

    /// Opens a scope for the rest of the current node.
    pub fn open(&mut self, kind: ScopeKind) {
        let outer = &self.facts.scopes[self.at.scope];
        let (parent, nesting, class) = (Some(self.at.scope), outer.nesting + 1, outer.class.clone());
        self.at.scope = self.facts.scopes.len();
        self.facts.scopes.push(Scope { parent, nesting, kind, class, names: HashMap::new() });
        if kind == ScopeKind::Function {
            (self.at.function_scope, self.at.loop_start, self.at.pattern) = (self.at.scope, None, None);
        }
    }

    /// Opens a scope whose definitions are members of `class`.
    pub fn open_class(&mut self, class: &str) {
        self.open(ScopeKind::Class);
        self.facts.scopes[self.at.scope].class = Some(class.into());
    }

    fn new_def(&mut self) -> usize {
        self.facts.defs.push(Def { file: self.file, ..Def::default() });
        self.facts.defs.len() - 1
    }

    pub fn begin_statement(&mut self) {
        let def = self.new_def();
        // Nothing can name an anonymous class, so its members go with the code that makes it.
        if self.scope_kind() == ScopeKind::Class
            && self.facts.scopes[self.at.scope].class.as_deref() == Some("")
        {
            self.facts.contains.push((self.at.def, def));
        }
        (self.at.def, self.at.below_statement) = (def, 0);
    }

    /// Makes the current node a definition of `name`. A statement that only wraps it, to decorate
    /// or export it, becomes a part of it.
    pub fn begin(&mut self, name: &str, kind: DefKind) {
        let is_statement = self.facts.defs[self.at.def].kind == DefKind::Statement;
        if !is_statement || self.at.below_statement > 1 {
            self.at.def = self.new_def();
        } else if self.rules.dynamic && self.at.below_statement == 0 && self.scope_kind() == ScopeKind::File {
            let replaced = self.bind(self.at.scope, name, usize::MAX);
            (replaced.defs, replaced.aliases) = Default::default();
        }
        self.define(self.at.def, self.at.scope, name, kind);
    }

    pub fn begin_function(&mut self, name: &str) {
        self.begin(name, DefKind::Function);
        self.open(ScopeKind::Function);
    }

    pub fn begin_type(&mut self, name: &str) {
        if !name.is_empty() {
            self.begin(name, DefKind::Type);
            self.facts.classes.entry(name.into()).or_default();
            if self.rules.shared_globals && self.facts.scopes[self.at.scope].kind != ScopeKind::File {
                entry(&mut self.facts.names, &mut self.facts.globals, name).defs.push(self.at.def);
            }
        }
        self.open_class(name);
    }

    /// Begins a function that is named only within the current node, and is called where it stands.
    pub fn begin_inner(&mut self, name: &str, since: Node) {
        self.open(ScopeKind::Block);
        self.add_use(vec![name.into()], None, Manner::Called(None), since);
        self.at.def = self.new_def();
        self.facts.defs[self.at.def].kind = DefKind::Function;
        self.facts.defs[self.at.def].name = name.into();
        self.attach(self.at.def, self.at.scope, name, since.start_byte());
    }

    /// Makes `body` the function `name`, as `f = lambda: ...` does.
    pub fn name_lambda(&mut self, scope: usize, name: &str, body: Node) {
        let def = self.new_def();
        self.facts.contains.push((self.at.def, def));
        self.define(def, scope, name, DefKind::Function);
        self.mark(body, Mark::Body(def));
    }

    fn define(&mut self, def: usize, scope: usize, name: &str, kind: DefKind) {
        let Scope { kind: scope_kind, class, .. } = &self.facts.scopes[scope];
        let is_method = *scope_kind == ScopeKind::Class && kind == DefKind::Function;
        let constructs = is_method
            && (among("__init__ constructor", name)
                || (self.rules.overloads && class.as_deref() == Some(name)));
        let special = name.len() > 4 && name.starts_with("__") && name.ends_with("__");
        let record = &mut self.facts.defs[def];
        (record.name, record.kind) = (name.into(), kind);
        record.implicit = constructs || (is_method && (special || among(self.rules.implicit, name)));
        // Until Python has run a definition, the name still means the library's.
        let since = if self.grammar == Grammar::Python { self.byte } else { 0 };
        self.attach(def, scope, if constructs { CONSTRUCTOR } else { name }, since);
    }

    /// Binds `name` in `scope`, so that a use of it reaches `def`.
    pub fn attach(&mut self, def: usize, scope: usize, name: &str, since: usize) {
        let facts = &mut *self.facts;
        match facts.scopes[scope].kind {
            ScopeKind::Class => {
                let class = facts.scopes[scope].class.clone().unwrap_or_default();
                facts.defs[def].class = Some(class.clone());
                if class != EXPORTS {
                    entry(&mut facts.names, &mut facts.members, name).defs.push(def);
                }
                return entry(&mut facts.names, facts.classes.entry(class).or_default(), name).defs.push(def);
            }
            ScopeKind::File => entry(&mut facts.names, &mut facts.globals, name).defs.push(def),
            ScopeKind::Function | ScopeKind::Block => {}
        }
        self.bind(scope, name, since).defs.push(def);
    }

    /// Binds `name` in `scope` from the byte `since`.
    pub fn bind(&mut self, scope: usize, name: &str, since: usize) -> &mut Name {
        let scope = &mut self.facts.scopes[scope];
        let since = if scope.kind == ScopeKind::File && !self.rules.dynamic { 0 } else { since };
        let bound = entry(&mut self.facts.names, &mut scope.names, name);
        bound.since = bound.since.min(since);
        let loop_start = self.at.loop_start.filter(|_| self.rules.dynamic);
        bound.read_since = bound.read_since.min(since).min(loop_start.unwrap_or(since));
        bound
    }

    /// Binds a variable. One of a file or class is defined by the statement that binds it.
    pub fn bind_variable(&mut self, scope: usize, name: &str, since: usize) {
        let kind = self.facts.scopes[scope].kind;
        if kind == ScopeKind::Class {
            self.facts.fields.insert(name.into());
        }
        let in_statement = matches!(self.facts.defs[self.at.def].kind, DefKind::Statement | DefKind::Type);
        if in_statement && matches!(kind, ScopeKind::File | ScopeKind::Class) {
            self.attach(self.at.def, scope, name, since);
        } else if self.rules.dynamic && self.declared.contains(&(scope, name.into())) {
            self.bind(self.file_scope(), name, since);
        } else {
            self.bind(scope, name, since);
        }
    }

    pub fn bind_in_pattern(&mut self, node: Node) {
        if let Some((scope, since)) = self.at.pattern {
            self.bind_variable(scope, &self.name(node), since);
        }
    }

    /// Declares a name that only qualifies top-level names.
    pub fn namespace(&mut self, name: &str) {
        entry(&mut self.facts.names, &mut self.facts.globals, name).namespace = true;
    }

    pub fn import(&mut self, module: Path, local: bool, node: Node) {
        self.facts.imports.push(Import { module, local, def: self.at.def, line: line(node) });
    }

    /// Makes `name` stand for `path`.
    pub fn alias(&mut self, name: &str, path: Path) {
        let aliases = &mut self.bind(self.at.scope, name, 0).aliases;
        if aliases.len() < MAX_ALIASES && !aliases.contains(&path) {
            aliases.push(path);
        }
        if self.scope_kind() == ScopeKind::File {
            let (def, scope, line) = (self.new_def(), self.at.scope, self.line);
            (self.facts.defs[def].name, self.facts.defs[def].kind) = (name.into(), DefKind::Alias);
            self.facts.uses.push(Use { path: vec![name.into()], scope, def, line, ..Use::default() });
        }
    }

    /// Makes every name of `module` usable bare.
    pub fn wildcard(&mut self, module: Path) {
        let wildcards = &mut self.facts.files[self.file].wildcards;
        if wildcards.len() < MAX_ALIASES && !wildcards.contains(&module) {
            wildcards.push(module);
        }
    }
}
