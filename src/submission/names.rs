//! When a file's name can be taken for the one that a suite asks for.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// A name without regard to letter case or how its accents are stored.
pub fn fold(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// A file's name before Canvas (`a-2.py`) or a browser (`a (2).py`) numbered it.
pub fn unnumbered(name: &str) -> Option<String> {
    let is_count =
        |text: &str| (1..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let strip = |at: usize| {
        let (stem, extension) = name.split_at(at);
        let (base, count) = match stem.strip_suffix(')') {
            Some(stem) => stem.rsplit_once('(')?,
            None => stem.rsplit_once('-')?,
        };
        (is_count(count) && !base.trim_end().is_empty()).then(|| format!("{}{extension}", base.trim_end()))
    };
    strip(name.find('.').unwrap_or(name.len())).or_else(|| strip(name.rfind('.')?))
}

/// A name less the number that ends it, and that number: `a1 (2)`, `a1-2` and `a1_v2` all follow `a1`.
pub fn attempt_number(stem: &str) -> (&str, u64) {
    let text = stem.strip_suffix(')').unwrap_or(stem);
    let base = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_separator = |c: char| " -_(".contains(c);
    let unlabelled =
        ["attempt", "submission", "version", "v"].iter().find_map(|label| base.strip_suffix(label));
    let base_only = unlabelled.or(base.ends_with(is_separator).then_some(base));
    match (base_only, text[base.len()..].parse()) {
        (Some(base), Ok(number)) => (base.trim_end_matches(is_separator), number),
        _ => (stem, 0),
    }
}

/// A path's last part, as text.
pub fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Whether the file at `path` is called `wanted`, given folded, or was before it was numbered.
pub fn could_be(path: &Path, wanted: &str) -> bool {
    // Racket's older extension is still in suites, while DrRacket saves the newer one.
    let racket_stem = |name| str::strip_suffix(name, ".ss").or(name.strip_suffix(".rkt"));
    let names: Vec<_> =
        std::iter::successors(Some(fold(&file_name(path))), |name| unnumbered(name)).collect();
    names
        .iter()
        .any(|name| name == wanted || racket_stem(name).is_some_and(|stem| Some(stem) == racket_stem(wanted)))
}

/// The folder from which `path` lies in `folders`, whatever their letter case.
pub fn root_for(path: &Path, folders: &Path) -> Option<PathBuf> {
    let mut root = path.parent()?;
    for folder in folders.iter().rev() {
        if fold(&file_name(root)) != fold(&folder.to_string_lossy()) {
            return None;
        }
        root = root.parent()?;
    }
    Some(root.to_owned())
}

/// The deepest folder that holds all of some sorted paths: one that holds the first and the last.
pub fn common_folder<'a>(mut paths: impl DoubleEndedIterator<Item = &'a PathBuf>) -> PathBuf {
    let Some(first) = paths.next() else { return PathBuf::new() };
    let last = paths.next_back().unwrap_or(first);
    first.ancestors().skip(1).find(|up| last.starts_with(up)).unwrap_or(Path::new("")).to_owned()
}

/// Whether two folders are, say, `q1` and `q2`, so that neither can be a wrapper for the other's files.
pub fn differ_in_number(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| fold(&file_name(path)));
    let [stem_a, stem_b] = [&a, &b].map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()));
    a != b && stem_a == stem_b && stem_a != a && stem_b != b
}

/// Whether a file is a write-up or a list, rather than code.
pub fn is_paperwork(path: &Path) -> bool {
    let endings = ["txt", "md", "csv", "html", "pdf", "xlsx", "doc", "docx"];
    path.extension().is_some_and(|extension| endings.iter().any(|end| extension.eq_ignore_ascii_case(end)))
}

/// A path, cut to a length that suits a message.
pub fn brief(path: &Path) -> String {
    path.to_string_lossy().chars().take(200).collect()
}
