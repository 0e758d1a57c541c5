//! Shell scripts and makefiles saved on Windows, whose carriage returns would become part of commands.

use std::path::Path;

use super::names::{file_name, fold};

/// The file with Unix line ends and no BOM, if it is a script that needs them.
pub fn mended(path: &Path, bytes: &[u8]) -> Option<Vec<u8>> {
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let is_script = match fold(&file_name(path)).rsplit_once('.') {
        Some((_, extension)) => matches!(extension, "sh" | "bash" | "mk"),
        None => text.starts_with(b"#!") || file_name(path).eq_ignore_ascii_case("makefile"),
    };
    let first_line = text.split(|byte| *byte == b'\n').next().filter(|_| is_script)?;
    (first_line.ends_with(b"\r") || text.len() < bytes.len()).then(|| {
        let lines = text.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        lines.collect::<Vec<_>>().join(&b'\n')
    })
}
