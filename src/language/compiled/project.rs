//! The student's source files, read once for a build.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::compiler::Description;
use crate::files::{self, File, Tree};
use crate::language::syntax::{self, Grammar, Node, Visit};

/// One source file.
#[derive(Debug)]
pub struct Source {
    /// Its path in the working directory.
    pub path: PathBuf,
    /// Its bytes, as UTF-8 without the BOM if it had one.
    pub bytes: Arc<[u8]>,
    /// Its text.
    pub text: String,
    /// Whether it is under test, rather than merely there to be included or imported.
    pub listed: bool,
    grammar: Grammar,
    tree: OnceLock<Option<syntax::Tree>>,
}

/// Replacements for ranges of a source's text.
pub type Edits = Vec<(Range<usize>, String)>;

impl Source {
    pub(super) fn new(path: PathBuf, bytes: &Arc<[u8]>, listed: bool, grammar: Grammar) -> Self {
        let mut text = files::decode(bytes).into_owned();
        let is_classic_mac = text.contains('\r') && !text.contains('\n');
        if is_classic_mac {
            text = text.replace('\r', "\n");
        }
        let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
        let bytes = if has_bom || is_classic_mac { text.as_bytes().into() } else { bytes.clone() };
        let text = syntax::code_in(&path, text);
        Self { path, bytes, text, listed, grammar, tree: OnceLock::new() }
    }

    /// Its syntax tree, unless it is too large to have one.
    pub fn tree(&self) -> Option<&syntax::Tree> {
        self.tree.get_or_init(|| self.grammar.parse(&self.text).ok()).as_ref()
    }

    /// Every node, in source order.
    pub fn nodes(&self) -> impl Iterator<Item = Visit<'_>> {
        self.tree().into_iter().flat_map(|tree| syntax::walk(tree.root_node()))
    }

    /// The nodes at the top of the file.
    pub fn top(&self) -> Vec<Node<'_>> {
        self.tree().map(|tree| syntax::children(tree.root_node())).unwrap_or_default()
    }

    /// A node's text.
    pub fn of(&self, node: Node) -> &str {
        syntax::text(node, &self.text)
    }

    /// The text of one of a node's fields, which is empty if it has none.
    pub fn field(&self, node: Node, field: &str) -> &str {
        node.child_by_field_name(field).map_or("", |child| self.of(child))
    }

    /// Whether `name` is anywhere in it as a whole word.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.match_indices(name).any(|(at, _)| {
            !self.text[..at].ends_with(is_word) && !self.text[at + name.len()..].starts_with(is_word)
        })
    }

    /// Edits that turn each call of one of `callees` into a call of `replacement`.
    pub fn redirect_calls(&self, callees: &[&str], replacement: &str) -> Edits {
        let calls =
            self.nodes().filter(|at| at.field == Some("function") && callees.contains(&self.of(at.node)));
        calls.map(|at| (at.node.byte_range(), replacement.into())).collect()
    }

    /// Its text with the edits made. Of two that overlap, the first counts.
    pub fn edited(&self, mut edits: Edits) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut done) = (String::new(), 0);
        for (range, replacement) in edits {
            if let Some(kept) = self.text.get(done..range.start) {
                out.extend([kept, &replacement]);
                done = range.end;
            }
        }
        out + self.text.get(done..).unwrap_or_default()
    }

    /// Its path as an argument, which no compiler will take for an option.
    pub fn argument(&self) -> String {
        let path = self.path.to_string_lossy();
        if path.starts_with(is_word) { path.into() } else { format!("./{path}") }
    }

    /// Its file name without the extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The directory that holds it, which is empty at the top.
    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// The sources in a working directory.
#[derive(Debug)]
pub struct Project {
    /// Those under test, in `loadcode` order, and then the rest.
    pub files: Vec<Source>,
    /// What `loadcode` names that is no source, such as object files.
    pub others: Vec<PathBuf>,
    /// The whole working directory.
    pub tree: Arc<Tree>,
}

impl Project {
    /// With no `paths`, every source is under test.
    pub(super) fn new(about: &Description, paths: &[PathBuf], mut tree: Tree) -> Self {
        let is_source = |path: &&PathBuf| has_extension(path, about.extensions);
        let (mut listed, mut others): (Vec<_>, Vec<_>) = paths.iter().partition(is_source);
        if listed.is_empty() {
            // A suite may name a source whose extension is not a usual one.
            listed.extend(others.extract_if(.., |path| !has_extension(path, about.other_inputs)).take(1));
        }
        let named: std::collections::HashSet<_> = listed.iter().copied().collect();
        let rest = tree.files.keys().filter(is_source).filter(|path| !named.contains(path));
        let read = |path: &PathBuf| {
            let listed = paths.is_empty() || named.contains(path);
            Some(Source::new(path.clone(), &tree.get(path)?.bytes, listed, about.grammar))
        };
        let files: Vec<_> = listed.iter().copied().chain(rest).filter_map(read).collect();
        for source in &files {
            tree.insert(&source.path, File { bytes: source.bytes.clone(), executable: false });
        }
        Self { files, others: others.into_iter().cloned().collect(), tree: Arc::new(tree) }
    }

    /// A UTF-8 copy of each source that is saved otherwise, for a compiler that reads nothing else.
    pub fn recoded(&self) -> Tree {
        let others = self.files.iter().filter(|source| str::from_utf8(&source.bytes).is_err());
        others.map(|source| (&source.path, File::new(&source.text))).collect()
    }

    /// The files under test, with their indexes.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Source)> + Clone {
        self.files.iter().enumerate().take_while(|(_, source)| source.listed)
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
}

pub(super) fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
