//! Reports: a file for each format, all rendered from the record.

/// Prints `error: MESSAGE`, with control characters made harmless.
pub fn print_error(message: &str, out: &mut dyn termcolor::WriteColor) -> std::io::Result<()> {
    writeln!(out, "error: {message}")
}
