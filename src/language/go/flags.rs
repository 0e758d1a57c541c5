//! A suite's `flags`, which are those of `go build`, and the build constraints that they satisfy.

use std::iter::Peekable;

use crate::language::Stop;
use crate::language::compiled::Source;
use crate::record::Reason;

/// Flags that change nothing about how a program behaves.
const IDLE: [&str; 7] = ["a", "v", "x", "trimpath", "buildvcs", "mod", "modcacherw"];

const OTHER_SYSTEMS: [&str; 8] = ["windows", "darwin", "freebsd", "openbsd", "netbsd", "plan9", "js", "wasm"];

/// No real constraint is longer, and this bounds how deeply one nests.
const MAX_CONSTRAINT: usize = 1000;

/// What the flags mean to the tools.
#[derive(Default)]
pub struct Flags {
    pub compile: Vec<String>,
    pub link: Vec<String>,
    pub tags: Vec<String>,
}

impl Flags {
    /// Reads flags as `-name=value` or `-name value`.
    pub fn read(words: &[String]) -> Result<Self, Stop> {
        let mut flags = Self { tags: ["linux", "unix", "gc"].map(String::from).into(), ..Self::default() };
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, value) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let (list, separators): (_, &[char]) = match name.trim_start_matches('-') {
                "gcflags" => (&mut flags.compile, &[' ']),
                "ldflags" => (&mut flags.link, &[' ']),
                "tags" => (&mut flags.tags, &[' ', ',']),
                name if IDLE.contains(&name) => continue,
                _ => {
                    let message = format!(
                        "Go's `flags` may be -gcflags, -ldflags and -tags; for `{word}`, run `go build` \
                         under (language command)"
                    );
                    return Err(Stop::new(Reason::Suite, message));
                }
            };
            let value = value.or_else(|| words.next()).unwrap_or_default();
            let items = value.strip_prefix("all=").unwrap_or(value).split(separators);
            list.extend(items.filter(|item| !item.is_empty()).map(String::from));
        }
        Ok(flags)
    }

    /// Whether `go build` would take this file, by its name and its `//go:build` line.
    pub fn admit(&self, source: &Source) -> bool {
        let stem = source.stem();
        let suffix = stem.rsplit_once('_').map_or("", |(_, suffix)| suffix);
        let mut opening = source.text.lines().take_while(|line| !line.starts_with("package"));
        let holds = |constraint: &str| {
            let spaced = ["!", "(", ")", "&&", "||"]
                .iter()
                .fold(constraint.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
            constraint.len() <= MAX_CONSTRAINT && self.either(&mut spaced.split_whitespace().peekable())
        };
        suffix != "test"
            && !OTHER_SYSTEMS.contains(&suffix)
            && opening.find_map(|line| line.strip_prefix("//go:build ")).is_none_or(holds)
    }

    fn either(&self, words: &mut Peekable<std::str::SplitWhitespace>) -> bool {
        let (mut any, mut all) = (false, self.term(words));
        loop {
            match words.next() {
                Some("&&") => all &= self.term(words),
                Some("||") => (any, all) = (any || all, self.term(words)),
                _ => return any || all,
            }
        }
    }

    fn term(&self, words: &mut Peekable<std::str::SplitWhitespace>) -> bool {
        match words.next() {
            Some("!") => !self.term(words),
            Some("(") => self.either(words),
            word => self.tags.iter().any(|tag| Some(tag.as_str()) == word),
        }
    }
}
