//! Names that a student may not use.

use super::project::{Source, is_word};
use crate::language::Stop;
use crate::record::Reason;

/// Refuses code that names the `driver`, since it could then report its own success.
pub fn refuse_mention<'s>(sources: impl IntoIterator<Item = &'s Source>, driver: &str) -> Result<(), Stop> {
    let Some(source) = sources.into_iter().find(|source| source.text.contains(driver)) else { return Ok(()) };
    let message = format!("{} names `{driver}`, which is reserved for the tests", source.path.display());
    Err(Stop::new(Reason::CompileError, message))
}

/// Whether `name` is one word that starts with no digit, and is none of the `keywords`.
pub fn is_name(name: &str, keywords: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(is_word)
        && keywords.split(' ').all(|keyword| keyword != name)
}
