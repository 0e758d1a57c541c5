//! What a name means where it is used.

use std::collections::HashMap;

use super::facts::{Def, DefKind, Facts, Manner, ScopeKind, Use};
use super::rules::{Rules, among};
use super::using::LITERAL;
use crate::language::syntax::Grammar;

/// A name with more definitions than this is taken to have one that fits any call.
const MAX_OVERLOADS: usize = 64;

/// Whose value a method is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver<'a> {
    /// One of this class of the student's, or that class itself.
    Own(&'a str),
    /// The part of an object that its class inherits.
    Inherited,
    Library,
    Unknown,
}

pub struct Lookup<'a> {
    pub facts: &'a Facts,
    pub grammar: Grammar,
    pub rules: &'static Rules,
    receivers: HashMap<&'a str, Receiver<'a>>,
}

impl<'a> Lookup<'a> {
    pub fn new(facts: &'a Facts, grammar: Grammar) -> Self {
        let mut lookup = Self { facts, grammar, rules: Rules::of(grammar), receivers: HashMap::new() };
        lookup.receivers =
            facts.types.iter().map(|(name, words)| (name.as_str(), lookup.of_type(words))).collect();
        lookup
    }

    /// The receiver that the words of a type describe.
    pub fn of_type<'w>(&self, words: impl IntoIterator<Item = &'w String>) -> Receiver<'a> {
        let mut kinds = words.into_iter().filter_map(|word| match self.facts.classes.get_key_value(word) {
            Some((class, _)) => Some(Receiver::Own(class)),
            None => (word == LITERAL || among(self.rules.library_types, word)).then_some(Receiver::Library),
        });
        let first = kinds.next().unwrap_or(Receiver::Unknown);
        if kinds.all(|kind| kind == first) { first } else { Receiver::Unknown }
    }

    /// The receiver that a class, variable or field of this name is.
    pub fn receiver(&self, name: &str) -> Receiver<'a> {
        match self.facts.classes.get_key_value(name) {
            Some((class, _)) => Receiver::Own(class),
            None => self.receivers.get(name).copied().unwrap_or(Receiver::Unknown),
        }
    }

    pub fn member(&self, class: &str, name: &str) -> Option<usize> {
        self.facts.classes.get(class)?.get(name).copied()
    }

    /// Whether a use could mean this definition.
    pub fn fits(&self, def: &Def, manner: Manner) -> bool {
        match (def.kind, manner, &def.arity) {
            (DefKind::Function, Manner::Called(Some(count)), Some(arity)) => {
                arity.contains(&count) || (count < *arity.end() && self.facts.defaulted.contains(&def.name))
            }
            // Java keeps methods and variables apart.
            (DefKind::Function, Manner::Read, _) | (DefKind::Statement, Manner::Called(_), _) => {
                self.grammar != Grammar::Java
            }
            _ => true,
        }
    }

    /// Whether any of a name's definitions passes `test`.
    pub fn any_def(&self, name: usize, test: impl Fn(&Def) -> bool) -> bool {
        let defs = &self.facts.names[name].defs;
        defs.len() > MAX_OVERLOADS || defs.iter().any(|def| test(&self.facts.defs[*def]))
    }

    /// Whether a use could mean this name.
    pub fn suits(&self, name: usize, manner: Manner) -> bool {
        let bound = &self.facts.names[name];
        let is_variable = bound.defs.is_empty() && !(self.grammar == Grammar::Java && manner.is_call());
        is_variable || !bound.aliases.is_empty() || self.any_def(name, |def| self.fits(def, manner))
    }

    /// What the first part of a use's path is bound to, if the student has bound it.
    pub fn head(&self, used: &Use) -> Option<usize> {
        let (facts, word) = (self.facts, used.path.first()?);
        let def = &facts.defs[used.def];
        if def.kind == DefKind::Macro && def.name == *word {
            return None;
        }
        let manner =
            if used.path.len() > 1 && used.manner != Manner::Changed { Manner::Read } else { used.manner };
        let suits = |name: &usize| self.suits(*name, manner);
        // A function's body runs later, when the variables around it have all been assigned.
        let mut runs_later = false;
        for scope in std::iter::successors(Some(used.scope), |scope| facts.scopes[*scope].parent) {
            let scope = &facts.scopes[scope];
            let found = if scope.kind == ScopeKind::Class {
                let visible = self.rules.overloads || (self.grammar == Grammar::Python && !runs_later);
                scope.class.as_ref().filter(|_| visible).and_then(|class| self.member(class, word))
            } else {
                scope.names.get(word).copied().filter(|name| {
                    let name = &facts.names[*name];
                    let since = if manner.is_call() { name.since } else { name.read_since };
                    used.byte >= since || (runs_later && self.rules.dynamic)
                })
            };
            if let Some(name) = found.filter(suits) {
                return Some(name);
            }
            runs_later |= scope.kind == ScopeKind::Function;
        }
        let global = facts.globals.get(word).copied().filter(|_| self.rules.shared_globals);
        global.filter(suits).or_else(|| {
            let class = facts.scopes[used.scope].class.as_ref()?;
            let inherits = self.rules.overloads && (class.is_empty() || facts.derived.contains(class));
            facts.members.get(word).copied().filter(|name| inherits && suits(name))
        })
    }
}
