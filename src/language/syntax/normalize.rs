//! Source without its comments and blank lines.

use super::{Grammar, is_comment, text, walk};

/// `source` less comments, blank lines and trailing spaces. String literals are kept exactly, so
/// the code means what it did. A source that has no tree comes back unchanged.
pub fn normalize(grammar: Grammar, source: &str) -> String {
    let Ok(tree) = grammar.parse(source) else { return source.to_owned() };
    let mut lines = Lines::default();
    let mut done = 0;
    let mut nodes = walk(tree.root_node());
    while let Some(visit) = nodes.next() {
        let (node, kind) = (visit.node, visit.node.kind());
        let literal = node.is_named() && kind.contains("string") && kind != "concatenated_string";
        if !literal && !is_comment(node) {
            continue;
        }
        nodes.skip_children();
        lines.code(source.get(done..node.start_byte()).unwrap_or_default());
        done = node.end_byte();
        if literal {
            lines.literal(text(node, source));
        } else {
            lines.code(&stand_in(grammar, text(node, source), source.get(done..).unwrap_or_default()));
        }
    }
    lines.code(source.get(done..).unwrap_or_default());
    lines.trim();
    lines.text.truncate(lines.text.trim_end().len().max(lines.kept));
    lines.text
}

/// White space that separates what a comment separated.
fn stand_in(grammar: Grammar, comment: &str, rest: &str) -> String {
    let (broken, last_line) = comment.rsplit_once('\n').map_or((false, comment), |(_, last)| (true, last));
    // Haskell's layout depends on columns. In C a line break would end a directive.
    let width = if grammar == Grammar::Haskell { last_line.chars().count() } else { 1 };
    match (broken && !matches!(grammar, Grammar::C | Grammar::Cpp), last_line.is_empty()) {
        (true, true) => "\n".into(),
        (true, false) => format!("\n{:width$}", ""),
        (false, _) if rest.starts_with(' ') && grammar != Grammar::Haskell => String::new(),
        (false, _) => " ".repeat(width),
    }
}

#[derive(Default)]
struct Lines {
    text: String,
    /// Where the last literal ends. Nothing before it is trimmed.
    kept: usize,
}

impl Lines {
    fn literal(&mut self, literal: &str) {
        self.text.push_str(literal);
        self.kept = self.text.len();
    }

    fn code(&mut self, code: &str) {
        for piece in code.split_inclusive('\n') {
            self.text.push_str(piece.trim_end_matches('\n'));
            if piece.ends_with('\n') {
                self.trim();
                // A blank line after a backslash is what ends a macro.
                if self.text.ends_with("\\\n") || !(self.text.is_empty() || self.text.ends_with('\n')) {
                    self.text.push('\n');
                }
            }
        }
    }

    fn trim(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t', '\r']).len().max(self.kept));
    }
}

#[cfg(test)]
mod tests {
    use super::{Grammar::*, normalize};

    #[test]
    fn comments_go_and_strings_stay() {
        for (grammar, source, wanted) in [
            (Python, "# c\r\nx = 'a#b'  # c\r\n\r\ny = '''1 \n\n2'''\n", "x = 'a#b'\ny = '''1 \n\n2'''"),
            (
                JavaScript,
                "let u = \"http://x\"; // c\n\n/* a\nb */\nf(`\n\n`)",
                "let u = \"http://x\";\nf(`\n\n`)",
            ),
            (C, "int/* c */x; // d\n\nchar *s = \"/* e */\";\n", "int x;\nchar *s = \"/* e */\";"),
            (Cpp, "auto s = R\"(// a\n\n)\"; // c\n", "auto s = R\"(// a\n\n)\";"),
            (Java, "/** d */\nint f() { return 1; } // c\n", "int f() { return 1; }"),
            (Go, "// c\nvar s = `//\n\n`\n", "var s = `//\n\n`"),
            (Rust, "/// d\nfn f() {} // c\n\nfn g() {}\n", "fn f() {}\nfn g() {}"),
            (Haskell, "-- | d\nf = \"--\" -- c\n\n{- e -}\ng = 1\n", "f = \"--\"\ng = 1"),
            (Racket, "; c\n(f #\\; \";\") #;(g)\n#| d |#\n(h)\n", "(f #\\; \";\")\n(h)"),
        ] {
            assert_eq!(normalize(grammar, source), wanted);
        }
    }
}
