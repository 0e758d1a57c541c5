//! Syntax trees of the built-in languages.

mod literate;
mod normalize;
mod walk;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use literate::code_in;
pub use normalize::normalize;
pub use tree_sitter::{Node, Tree};
pub use walk::{Visit, Walk, children, walk};

/// The largest source that is parsed, in bytes.
pub const MAX_SOURCE: usize = 4 << 20;

/// The parser reports progress once in a hundred steps. Counting reports, not seconds, makes the
/// bound the same under any load. Ordinary code needs fewer than one for every twenty bytes.
const BYTES_PER_REPORT: usize = 4;
const SPARE_REPORTS: usize = 2_000;
/// Error recovery can make single steps slow, so there is a clock as well.
const MAX_ELAPSED: Duration = Duration::from_secs(30);

/// A built-in language's grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its language")]
pub enum Grammar {
    C,
    Cpp,
    Go,
    Haskell,
    Java,
    JavaScript,
    Python,
    Racket,
    Rust,
}

/// Why a source has no tree at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unparsed {
    /// It is longer than [`MAX_SOURCE`].
    #[error("it is larger than {} MB", MAX_SOURCE >> 20)]
    TooLarge,
    /// The parser ran past its bound.
    #[error("it takes too long to parse")]
    TooSlow,
}

impl Grammar {
    /// The grammar for a [`Config::extension`](super::Config::extension).
    pub fn of(extension: &str) -> Option<Self> {
        Some(match extension {
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "go" => Self::Go,
            "hs" => Self::Haskell,
            "java" => Self::Java,
            "js" => Self::JavaScript,
            "py" => Self::Python,
            "rkt" => Self::Racket,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// The grammar as tree-sitter knows it.
    pub fn language(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Haskell => tree_sitter_haskell::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Racket => tree_sitter_racket::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        }
        .into()
    }

    /// Parses `source`. Text that the grammar rejects still gives a tree, with error nodes in it.
    pub fn parse(self, source: &str) -> Result<Tree, Unparsed> {
        if source.len() > MAX_SOURCE {
            return Err(Unparsed::TooLarge);
        }
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.language()).expect("the grammars are built with this tree-sitter");
        let started = Instant::now();
        let mut reports = 0..SPARE_REPORTS + source.len() / BYTES_PER_REPORT;
        let mut progress = |_: &tree_sitter::ParseState| match reports.next() {
            Some(_) if started.elapsed() < MAX_ELAPSED => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unparsed::TooSlow)
    }
}

/// The text of a node of `source`'s tree.
pub fn text<'s>(node: Node, source: &'s str) -> &'s str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// Whether a node is a comment, in any of the grammars.
pub fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment") || node.kind() == "haddock"
}
