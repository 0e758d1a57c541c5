//! Whether a name that a suite forbids is the one that the code uses.

use super::facts::{Path, Source, What};
use super::rules::{Rules, among};
use crate::language::syntax::Grammar;

/// A name from `forbid` or `allow`.
pub struct Listed<'a> {
    /// As the suite wrote it.
    pub written: &'a str,
    grammar: Grammar,
    parts: Path,
}

impl<'a> Listed<'a> {
    pub fn new(written: &'a str, grammar: Grammar) -> Self {
        let name = written.trim().strip_suffix("()").unwrap_or(written.trim());
        let split = |name: &str, separators: &[char]| -> Path {
            name.split(separators)
                .filter(|part| !matches!(*part, "" | "prototype"))
                .map(str::to_owned)
                .collect()
        };
        let parts = match grammar {
            Grammar::Racket => vec![if name == "λ" { "lambda" } else { name }.into()],
            Grammar::Python => match name.split_once('.') {
                Some(("np", rest)) => split(&format!("numpy.{rest}"), &['.']),
                Some(("pd", rest)) => split(&format!("pandas.{rest}"), &['.']),
                _ => split(name.trim_end_matches('*'), &['.']),
            },
            Grammar::Haskell => haskell_parts(name),
            Grammar::C | Grammar::Cpp if name.contains('.') || name.starts_with('<') => {
                vec![name.trim_matches(['<', '>']).into()]
            }
            _ => split(name.trim_start_matches("node:").trim_end_matches('*'), &['.', ':', '/']),
        };
        Self { written, grammar, parts }
    }

    pub fn is_any_import(&self) -> bool {
        matches!(self.written, "import" | "imports")
    }

    /// Whether this names a part of what `wider` names, as `math.sqrt` does of `math`.
    pub fn narrows(&self, wider: &Listed) -> bool {
        self.parts.len() > wider.parts.len() && wider.within(&self.parts).is_some()
    }

    /// Whether what was found is the module that this lies in, taken as a value: `M = Math`.
    pub fn is_owned_by(&self, what: &What) -> bool {
        let owner = self.parts.split_last().map_or(&[][..], |(_, owner)| owner);
        matches!(what, What::Name(path) if !owner.is_empty() && path.ends_with(owner))
    }

    /// Whether what was found is any value's member of this name.
    pub fn ends_in(&self, what: &What) -> bool {
        matches!(what, What::Method(method) if self.parts.last() == Some(method))
    }

    /// Whether this is what was found in `file`.
    pub fn matches(&self, what: &What, file: &Source) -> bool {
        let rules = Rules::of(self.grammar);
        match what {
            What::Loop => self.written == "loops",
            What::Recursion { .. } => self.written == "recursion",
            What::Keyword(word) => self.parts == std::slice::from_ref(word),
            What::Import(module) => self.is_any_import() || self.within(module).is_some(),
            What::Method(method) => match &self.parts[..] {
                [name] => name == method,
                [.., owner, name] => name == method && among(rules.library_types, owner),
                [] => false,
            },
            What::Name(path) if self.within(path).is_some() => true,
            What::Name(path) if self.grammar == Grammar::Cpp && path.iter().any(|part| part == "ranges") => {
                let classic = path.iter().filter(|part| *part != "ranges").cloned().collect();
                self.matches(&What::Name(classic), file)
            }
            // A bare name may come from any module that is imported whole.
            What::Name(path) => (1..self.parts.len()).any(|split| {
                let (module, name) = self.parts.split_at(split);
                path.starts_with(name)
                    && (rules.prelude == module.join(".")
                        || file.wildcards.iter().any(|open| open.ends_with(module)))
            }),
        }
    }

    /// Where its parts lie side by side in `path`.
    fn within(&self, path: &[String]) -> Option<usize> {
        let same = |(used, listed): (&String, &String)| {
            used == listed || (self.grammar == Grammar::Rust && used.strip_suffix('!') == Some(listed))
        };
        let width = self.parts.len();
        path.windows(width.max(1)).position(|window| width > 0 && window.iter().zip(&self.parts).all(same))
    }
}

/// Only a capital starts a module's name, so `.` and `Data.List.\\` keep their operators whole.
fn haskell_parts(name: &str) -> Path {
    let (mut parts, mut rest) = (Vec::new(), name);
    while let Some((module, after)) = rest.split_once('.').filter(|_| rest.starts_with(char::is_uppercase)) {
        parts.push(module.to_owned());
        rest = after;
    }
    parts.push(rest.trim_matches(['(', ')']).into());
    parts
}
