//! Files that hold code among prose.

use std::path::Path;

/// The code in a file's text, at its own lines and columns. Only literate Haskell has anything else.
pub fn code_in(path: &Path, text: String) -> String {
    if path.extension().is_none_or(|extension| extension != "lhs") {
        return text;
    }
    let mut in_block = false;
    let code = |line: &str| {
        in_block &= !line.starts_with("\\end{code}");
        let kept = match line.strip_prefix('>') {
            _ if in_block => format!("{line}\n"),
            Some(rest) => format!(" {rest}\n"),
            None => "\n".into(),
        };
        in_block |= line.starts_with("\\begin{code}");
        kept
    };
    text.lines().map(code).collect()
}
