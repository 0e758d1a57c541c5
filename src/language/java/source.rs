//! One Java file: what it declares, and the additions that make it compile. No line ever moves.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::language::syntax::{self, Grammar, Node};

/// What a function's author may use without importing it.
const IN_SCOPE: &str =
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*;";

/// These share no class name with [`IN_SCOPE`], as `java.awt` shares `List`.
const HARMLESS: [&str; 7] =
    ["java.util", "java.io", "java.lang", "java.math", "java.nio", "java.text", "java.time"];

/// A class, interface, enum or record at the top of a file.
#[derive(Clone, Debug)]
struct Declared {
    name: String,
    range: Range<usize>,
}

/// A source file.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its name in messages.
    pub path: PathBuf,
    /// Whether it is the suite's.
    pub is_staff: bool,
    /// Its text as written, with Unix line ends.
    pub text: String,
    /// Its package, which is empty for none.
    pub package: String,
    declared: Vec<Declared>,
    /// Where an import can go.
    after_package: usize,
    imports_may_clash: bool,
    /// Text to put in place of each range, in the order asked for.
    edits: Vec<(Range<usize>, String)>,
}

/// Whether `name` has the form of a Java name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
}

/// Whether a node declares a class of some kind.
pub fn is_type(node: Node) -> bool {
    let kind = node.kind().strip_suffix("_declaration");
    matches!(kind, Some("class" | "interface" | "enum" | "record" | "annotation_type"))
}

/// The text of a node's `name`.
pub fn name_of<'s>(node: Node, text: &'s str) -> &'s str {
    node.child_by_field_name("name").map_or("", |name| syntax::text(name, text))
}

/// Whether a declaration has this keyword among its modifiers.
pub fn has_modifier(node: Node, keyword: &str) -> bool {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|all| all.children(&mut all.walk()).any(|modifier| modifier.kind() == keyword))
}

/// `name` within `package`.
pub fn qualified(package: &str, name: &str) -> String {
    if package.is_empty() { name.into() } else { format!("{package}.{name}") }
}

impl Source {
    /// Reads a file's outline. A student's bare methods are put in a class.
    pub fn new(path: &Path, text: &str, is_staff: bool) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let tree = Grammar::Java.parse(&text).ok();
        let mut source = Self {
            path: path.into(),
            is_staff,
            text,
            package: String::new(),
            declared: Vec::new(),
            after_package: 0,
            imports_may_clash: tree.is_none(),
            edits: Vec::new(),
        };
        let mut body = Vec::new();
        for node in tree.iter().flat_map(|tree| syntax::children(tree.root_node())) {
            let parts = syntax::children(node);
            let dotted = parts.iter().find(|part| part.kind().ends_with("identifier"));
            let dotted = dotted.map_or("", |name| syntax::text(*name, &source.text));
            match node.kind() {
                "package_declaration" => {
                    source.package = dotted.split_whitespace().collect();
                    source.after_package = node.end_byte();
                }
                "import_declaration" if parts.iter().any(|part| part.kind() == "asterisk") => {
                    source.imports_may_clash |= !HARMLESS.iter().any(|known| dotted.starts_with(known));
                }
                "import_declaration" => {}
                _ => body.push(node),
            }
        }
        let types = body.iter().filter(|node| is_type(**node));
        let declared =
            |node: &Node| Declared { name: name_of(*node, &source.text).into(), range: node.byte_range() };
        source.declared = types.map(declared).collect();
        if !is_staff && is_bare(&body) {
            source.wrap(&body);
        }
        source
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    fn wrap(&mut self, body: &[Node]) {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        // No keyword starts with a capital.
        let fits = is_identifier(&stem) && stem.starts_with(char::is_uppercase);
        let mut name = if fits { stem.into() } else { "Solution".to_owned() };
        while self.declared.iter().any(|inner| inner.name == name) {
            name.push('_');
        }
        self.insert(body[0].start_byte(), format!("public class {name} {{ "));
        for node in body.iter().filter(|node| node.kind() == "class_declaration") {
            if !has_modifier(*node, "static") {
                self.insert(node.start_byte(), "static ");
            }
        }
        self.insert(self.text.len(), "\n}");
        self.declared = vec![Declared { name, range: 0..0 }];
    }

    /// The full names of its top-level classes.
    pub fn types(&self) -> impl Iterator<Item = String> {
        self.declared.iter().map(|declared| qualified(&self.package, &declared.name))
    }

    /// Puts a file that has no package in this one.
    pub fn join(&mut self, package: &str) {
        if self.package.is_empty() {
            self.package = package.into();
            self.edits.insert(0, (0..0, format!("package {package}; ")));
        }
    }

    /// Adds import declarations.
    pub fn import(&mut self, imports: &str) {
        let joined = self.edits.first().is_some_and(|(_, text)| text.starts_with("package "));
        self.edits.insert(joined.into(), (self.after_package..self.after_package, imports.into()));
    }

    /// Brings `java.util` into scope, unless that could make one of the file's names ambiguous.
    pub fn import_usual(&mut self) {
        if !self.imports_may_clash {
            self.import(IN_SCOPE);
        }
    }

    /// Blanks out each top-level class whose full name `is_taken`.
    pub fn give_way(&mut self, is_taken: impl Fn(&str) -> bool) {
        let taken = |declared: &mut Declared| is_taken(&qualified(&self.package, &declared.name));
        for Declared { range, .. } in self.declared.extract_if(.., taken) {
            let lines = "\n".repeat(self.text[range.clone()].matches('\n').count());
            self.edits.push((range, lines));
        }
    }

    /// The text for the compiler.
    pub fn edited(&self) -> String {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, text) in edits {
            edited += self.text.get(copied..range.start).unwrap_or_default();
            edited += text;
            copied = copied.max(range.end);
        }
        edited + &self.text[copied..]
    }

    /// The line number, the line as written and a caret, for a UTF-16 offset in [`Self::edited`].
    pub fn locate(&self, offset: usize) -> (usize, String) {
        let edited = self.edited();
        let mut units = 0;
        let is_past = |letter: char| {
            units += letter.len_utf16();
            units > offset
        };
        let (before, after) = edited.split_at(edited.find(is_past).unwrap_or(edited.len()));
        let number = (before.matches('\n').count() + 1).min(self.text.lines().count().max(1));
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        // Counted from the line's end, since additions come at its start.
        let rest = after.lines().next().unwrap_or_default();
        let lead = line.strip_suffix(rest).unwrap_or_default();
        let indent: String = lead.chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }).collect();
        (number, format!("{line}\n{indent}^"))
    }
}

/// Whether the top of a file holds members of a class, rather than classes.
fn is_bare(body: &[Node]) -> bool {
    let opens_a_type = |node: &Node| {
        let mut words = syntax::walk(*node).take_while(|visit| visit.node.kind() != "{");
        words.any(|visit| matches!(visit.node.kind(), "class" | "interface" | "enum" | "record" | "module"))
    };
    if body.iter().any(Node::has_error) {
        // Methods that follow a class are then more likely the work of a stray brace.
        return !opens_a_type(&body[0]);
    }
    body.iter().any(|node| node.kind() == "method_declaration")
}
