//! The steps by which a [`Reader`] records uses of names, and what it can tell of types.

use super::facts::{Manner, Path, Use};
use super::reader::{Mark, Reader, line};
use super::rules::{Rule, among, field, words};
use crate::language::syntax::Node;

/// The type word of a literal.
pub const LITERAL: &str = "<literal>";
/// Types whose methods are mostly those of what they hold.
const WRAPPERS: &str = "unique_ptr shared_ptr Box Rc RefCell Option Optional";
/// How much of a declaration is searched for a name or a type, in bytes.
const DECLARATION: usize = 200;

impl<'a> Reader<'a> {
    pub fn add_use(&mut self, path: Path, receiver: Option<Vec<String>>, manner: Manner, at: Node) {
        let (scope, def) = (self.at.scope, self.at.def);
        self.facts.uses.push(Use {
            path,
            receiver,
            manner,
            scope,
            def,
            line: line(at),
            byte: at.start_byte(),
        });
    }

    /// Records `a.b.c` as one use. The walk goes on into whatever in it is not a name.
    pub fn use_chain(&mut self, whole: Node) {
        let (mut path, mut receiver, mut last) = (Vec::new(), None, whole);
        let mut pending = vec![whole];
        while let Some(node) = pending.pop() {
            let parts = self.parts(node, node == whole);
            let mark = if parts.is_some() { Mark::Done } else { Mark::Skip };
            if let Some(parts) = parts {
                pending.extend(parts.into_iter().flatten());
            } else if self.is_name(node) {
                path.push(self.name(node));
                last = node;
            } else {
                if path.is_empty() {
                    receiver.get_or_insert_with(|| self.value_words(node));
                }
                continue;
            }
            if node != whole {
                self.mark(node, mark);
            }
        }
        let mut manner = self.called.remove(&whole.id()).map_or(Manner::Read, Manner::Called);
        let is_member = path.len() > 1 || receiver.is_some();
        if is_member && self.at.pattern.take().is_some() {
            self.facts.fields.extend(path.last().cloned());
            manner = Manner::Mentioned;
        }
        if !path.is_empty() {
            self.add_use(path, receiver, manner, last);
        }
    }

    /// The parts of a link in a chain, last first. A call ends a chain unless it is the outermost.
    fn parts<'t>(&self, node: Node<'t>, outermost: bool) -> Option<[Option<Node<'t>>; 2]> {
        let rules = self.rules_of(node);
        if !outermost && rules.iter().any(|rule| matches!(rule, Rule::Call(..))) {
            return None;
        }
        rules.iter().find_map(|rule| match *rule {
            Rule::Member(object, member) => {
                let (object, member) = (field(node, object), field(node, member));
                // `Node::new` has only the one name.
                Some([member, object.filter(|_| object != member)])
            }
            Rule::Wraps(inner) => Some([field(node, inner), None]),
            _ => None,
        })
    }

    pub fn assign(&mut self, variable: Node, value: Node) {
        if self.is_name(variable) && self.is_lambda(value) {
            self.mark(variable, Mark::Skip);
            self.name_lambda(self.at.scope, &self.name(variable), value);
        } else {
            self.note_type(variable, &self.value_words(value));
        }
    }

    /// Notes the type of the variable that a declarator or an assignment's target ends with.
    pub fn note_type(&mut self, variable: Node, type_words: &[String]) {
        let target = self.start_of(variable).split(['=', '(', '[', '{']).next().unwrap_or_default();
        if let Some(name) = words(target).next_back().filter(|_| !type_words.is_empty()) {
            self.facts.types.entry(name.into()).or_default().extend(type_words.iter().cloned());
        }
    }

    /// The words of a type, less its arguments: `List<Node>` is no `Node`, but `Box<Node>` is.
    pub fn type_words(&self, declared: Node) -> Vec<String> {
        let mut found = Vec::new();
        for level in self.start_of(declared).split(['<', '[', '(']) {
            found.extend(words(level).map(str::to_owned));
            if !found.last().is_none_or(|word| among(WRAPPERS, word)) {
                break;
            }
        }
        found
    }

    /// The words of an expression's type, if it is a literal or a constructor's call.
    fn value_words(&self, value: Node) -> Vec<String> {
        let words = self.rules_of(value).iter().find_map(|rule| match *rule {
            Rule::Literal => Some(vec![LITERAL.into()]),
            Rule::Call(callee, _) => field(value, callee).map(|callee| self.type_words(callee)),
            _ => None,
        });
        words.unwrap_or_default()
    }

    fn start_of(&self, node: Node) -> &'a str {
        let text = self.text(node);
        &text[..text.floor_char_boundary(DECLARATION)]
    }
}
