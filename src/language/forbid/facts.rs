//! What a submission defines and uses, in terms that suit every language.

use std::collections::{HashMap, HashSet};

/// A dotted name, by its parts.
pub type Path = Vec<String>;

/// The name under which a class's constructors are members of it.
pub const CONSTRUCTOR: &str = "<constructor>";
/// The name of what a JavaScript file exports as a whole.
pub const DEFAULT_EXPORT: &str = "<default>";

/// The class whose members are what JavaScript files export. They are no value's methods.
pub const EXPORTS: &str = "<exports>";

/// Everything read from a submission's files. Items refer to each other by index.
#[derive(Debug, Default)]
pub struct Facts {
    pub files: Vec<Source>,
    pub scopes: Vec<Scope>,
    pub names: Vec<Name>,
    pub defs: Vec<Def>,
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// Loops and keywords, which need no looking up.
    pub findings: Vec<Finding>,
    /// The second definition runs whenever the first does, though nothing names it.
    pub contains: Vec<(usize, usize)>,
    /// The top-level names of all files.
    pub globals: HashMap<String, usize>,
    /// Methods and fields by name alone.
    pub members: HashMap<String, usize>,
    /// Methods and fields by class, and then by name.
    pub classes: HashMap<String, HashMap<String, usize>>,
    /// The classes that inherit from another.
    pub derived: HashSet<String>,
    /// The names of data fields, however they come to exist.
    pub fields: HashSet<String>,
    /// The words of the types that variables and fields of each name are declared or made with.
    pub types: HashMap<String, HashSet<String>>,
    /// Functions whose prototypes give default arguments.
    pub defaulted: HashSet<String>,
}

/// One file.
#[derive(Debug, Default)]
pub struct Source {
    pub path: std::path::PathBuf,
    pub scope: usize,
    /// The modules whose every name it can use unqualified.
    pub wildcards: Vec<Path>,
    /// Racket's `prefix-in`: a prefix, and the module that it stands for.
    pub prefixes: Vec<(String, Path)>,
}

/// A region in which names are bound.
#[derive(Debug, Default)]
pub struct Scope {
    pub parent: Option<usize>,
    pub nesting: usize,
    pub kind: ScopeKind,
    /// The nearest class around it, which is empty for one with no name.
    pub class: Option<String>,
    pub names: HashMap<String, usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScopeKind {
    #[default]
    File,
    Class,
    Function,
    Block,
}

/// What one name stands for in one place. With nothing set, it is a plain variable.
#[derive(Debug, Default)]
pub struct Name {
    /// The byte from which it is bound, so that `max = max(a, b)` uses the outer one.
    pub since: usize,
    /// The start of a loop around its binding, whose next turn can read it earlier in the text.
    pub read_since: usize,
    pub defs: Vec<usize>,
    /// What it was imported as.
    pub aliases: Vec<Path>,
    /// It only qualifies other top-level names.
    pub namespace: bool,
}

/// A piece of code that is reached, or not, as a whole.
#[derive(Debug, Default)]
pub struct Def {
    pub name: String,
    pub kind: DefKind,
    pub file: usize,
    pub class: Option<String>,
    /// How many arguments it takes, where that tells overloads apart.
    pub arity: Option<std::ops::RangeInclusive<usize>>,
    /// The language calls it unasked: a constructor, an operator, `toString`.
    pub implicit: bool,
    /// It belongs to its class, and is not called on a value.
    pub is_static: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DefKind {
    /// A statement of a file or class, which may bind variables.
    #[default]
    Statement,
    Function,
    /// A C macro, in whose body its own name means the outer one.
    Macro,
    /// An imported name, which is reached only if a test calls it directly.
    Alias,
    Type,
}

/// A place where a name is mentioned.
#[derive(Clone, Debug, Default)]
pub struct Use {
    pub path: Path,
    /// For `f(x).sort`, where the path follows an expression: the words of its type, if known.
    pub receiver: Option<Vec<String>>,
    pub manner: Manner,
    pub scope: usize,
    pub def: usize,
    pub line: usize,
    pub byte: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Manner {
    #[default]
    Read,
    /// Called, with this many arguments if they can be counted.
    Called(Option<usize>),
    /// It may name a definition or be any other word, so it is followed and never reported.
    Mentioned,
    /// The statement may change the variable. One outside any function is then a part of its definition.
    Changed,
}

/// An import, `#include` or `require`.
#[derive(Debug)]
pub struct Import {
    pub module: Path,
    /// It can only mean a file of the program, wherever that is kept.
    pub local: bool,
    pub def: usize,
    pub line: usize,
}

/// Something that a test could forbid.
#[derive(Debug)]
pub struct Finding {
    pub what: What,
    pub def: usize,
    pub line: usize,
}

#[derive(Debug)]
pub enum What {
    Loop,
    Keyword(String),
    /// A name that is not the student's, with any import's renaming undone.
    Name(Path),
    /// A method of a value that is not the student's.
    Method(String),
    Import(Path),
    /// A call that leads back to the function that it is in, or may, depending on types.
    Recursion {
        sure: bool,
    },
}

impl Name {
    /// A name that is not bound anywhere yet.
    pub fn unbound() -> Self {
        Self { since: usize::MAX, read_since: usize::MAX, ..Self::default() }
    }
}

impl Manner {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Called(_))
    }
}
