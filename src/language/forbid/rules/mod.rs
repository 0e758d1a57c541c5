//! What each language's syntax nodes mean, as one table for each language.

mod c;
mod go;
mod haskell;
mod java;
mod javascript;
mod python;
mod racket;
mod rust;
mod tokens;

use super::reader::Reader;
use crate::language::syntax::{Grammar, Node, Tree, Unparsed, children};

/// A field of a node, or one of the constants below.
pub type Field = &'static str;
/// The node itself.
pub const ITSELF: Field = "<itself>";
/// Its first named child.
pub const FIRST: Field = "<first>";
/// Its last named child.
pub const LAST: Field = "<last>";
/// All its named children.
pub const ALL: Field = "<all>";
/// No node. A name that is bound after this is bound in its whole scope.
pub const HOISTED: Field = "<none>";

/// One thing that a kind of node means. A node's rules apply in the order of its table.
#[derive(Clone, Copy)]
pub enum Rule {
    /// An identifier: bound if it is in a pattern, and otherwise used.
    Name,
    /// An identifier that is used even in a pattern, such as a type.
    Constant,
    /// A literal of one of the language's own types.
    Literal,
    Loop,
    /// Nothing in it counts.
    Skip,
    /// Nothing in this field counts.
    Skips(Field),
    /// It opens a scope.
    Block,
    /// A function with no name of its own.
    Lambda,
    /// It defines the function that this field names.
    Function(Field),
    /// It defines the class or type that this field names.
    Type(Field),
    /// Its class inherits from another.
    Inherits,
    /// Each child is reached, or not, by itself.
    Statements,
    /// A statement that may change the variable that it starts with.
    Changes,
    /// `object.member`.
    Member(Field, Field),
    /// It stands for this field, as `max<int>` does for `max`.
    Wraps(Field),
    /// What is called, and the arguments.
    Call(Field, Field),
    /// The first field is a pattern, whose names are bound after the second.
    Binds(Field, Field),
    /// This field is an expression, though the node is in a pattern.
    Evaluates(Field),
    /// A variable and its value, which may tell its type or make it a function.
    Assigns(Field, Field),
    /// A variable and its declared type.
    Typed(Field, Field),
    /// What no other rule can say.
    Special(fn(&mut Reader, Node)),
}

/// One language. Each list of words is separated by spaces.
pub struct Rules {
    /// Node kinds, and what they mean.
    pub table: &'static [(&'static str, Rule)],
    /// Parses a file. Each token in the tree is where it is in the source.
    pub parse: fn(Grammar, &str) -> Result<Tree, Unparsed>,
    pub extensions: &'static str,
    /// The names by which a method knows its own object or class.
    pub selves: &'static str,
    /// Methods that the language or its library calls unasked.
    pub implicit: &'static str,
    /// The library's common types, whose methods are called on values.
    pub library_types: &'static str,
    /// Modules that need no import.
    pub prelude: &'static str,
    /// Files see each other's top-level names, without importing each.
    pub shared_globals: bool,
    /// A variable comes to be when its assignment runs, and a second definition replaces the first.
    pub dynamic: bool,
    /// A method can name its class's members bare, and its arguments choose between overloads.
    pub overloads: bool,
}

impl Rules {
    const PLAIN: Self = Self {
        table: &[],
        parse: Grammar::parse,
        extensions: "",
        selves: "",
        implicit: "",
        library_types: "",
        prelude: "",
        shared_globals: false,
        dynamic: false,
        overloads: false,
    };

    pub fn of(grammar: Grammar) -> &'static Self {
        match grammar {
            Grammar::C => &c::C,
            Grammar::Cpp => &c::CPP,
            Grammar::Go => &go::RULES,
            Grammar::Haskell => &haskell::RULES,
            Grammar::Java => &java::RULES,
            Grammar::JavaScript => &javascript::RULES,
            Grammar::Python => &python::RULES,
            Grammar::Racket => &racket::RULES,
            Grammar::Rust => &rust::RULES,
        }
    }
}

/// Whether a list of words holds `word`.
pub fn among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// The identifiers in a piece of source.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The nodes in a field.
pub fn fields<'t>(node: Node<'t>, name: Field) -> Vec<Node<'t>> {
    match name {
        ALL => children(node),
        ITSELF | FIRST | LAST | HOISTED => field(node, name).into_iter().collect(),
        _ => node.children_by_field_name(name, &mut node.walk()).filter(Node::is_named).collect(),
    }
}

/// The first node in a field.
pub fn field<'t>(node: Node<'t>, name: Field) -> Option<Node<'t>> {
    match name {
        ITSELF => Some(node),
        FIRST => children(node).first().copied(),
        LAST => children(node).pop(),
        HOISTED => None,
        _ => node.child_by_field_name(name),
    }
}

/// Whether a node has this keyword or child.
fn has(node: Node, kind: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == kind)
}

/// The parts of a module's name in quotes, less any `.` and `..`.
fn quoted_module(text: &str) -> Vec<String> {
    let parts = text.trim_matches(['"', '\'', '`']).trim_start_matches("node:").split('/');
    parts.filter(|part| !matches!(*part, "" | "." | "..")).map(str::to_owned).collect()
}

/// The parts of a dotted name.
fn dotted(text: &str) -> Vec<String> {
    words(text).map(str::to_owned).collect()
}

/// `module`, and then `name`.
pub fn joined(module: &[String], name: &str) -> Vec<String> {
    module.iter().cloned().chain([name.to_owned()]).collect()
}
