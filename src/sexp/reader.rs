//! The reader: text to expressions, by Racket's rules.
//!
//! lexpr's parser is not used, because it silently misreads `1/2`, `#true` and `2htdp/image`.

use std::sync::Arc;

use super::{COMMA_HELP, Datum, Place, Problem, Shape, Source, Span, escape, number};

/// How deeply expressions may nest.
pub const MAX_NESTING: usize = 256;

/// How many expressions a file may hold, counting those inside others. Each costs far more memory
/// than its text.
pub const MAX_EXPRESSIONS: usize = 5_000_000;

const QUOTE_HELP: &str = "if it is meant as text, put it in plain quotes: \"...\"";

/// Longer spellings come before their prefixes.
const QUOTES: [(&str, &str); 8] = [
    ("'", "quote"),
    ("`", "quasiquote"),
    (",@", "unquote-splicing"),
    (",", "unquote"),
    ("#'", "syntax"),
    ("#`", "quasisyntax"),
    ("#,@", "unsyntax-splicing"),
    ("#,", "unsyntax"),
];

/// Reads every expression of `source`, passing over a `#lang` line or DrRacket's header.
pub fn read(source: Arc<Source>) -> Result<Vec<Datum>, Problem> {
    let mut reader = Reader { source: &source, at: 0, depth: 0, count: 0 };
    reader.header()?;
    let mut data = Vec::new();
    while reader.skip_blank()?.is_some() {
        data.push(reader.datum()?);
    }
    Ok(data)
}

fn is_blank(c: char) -> bool {
    // A BOM and a zero-width space come along unseen with pasted text.
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

pub(super) fn is_delimiter(c: char) -> bool {
    matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | '"' | ',' | '\'' | '`' | ';') || is_blank(c)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    at: usize,
    depth: usize,
    count: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(stop).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn since(&self, start: usize) -> Span {
        Span { source: self.source.clone(), range: start..self.at }
    }

    fn problem(&self, start: usize, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem { message: message.into(), place: Place::Span(self.since(start)), help: Some(help.into()) }
    }

    fn header(&mut self) -> Result<(), Problem> {
        self.skip_blank()?;
        let start = self.at;
        if self.eat("#lang ") || self.eat("#!") {
            self.skip_blank()?;
            self.take_until(is_delimiter);
        } else if self.eat("#reader") {
            if self.after(start)?.span.text().contains("wxme") {
                let help =
                    "remove its images and comment boxes, or use Save Other > Save Definitions As Text";
                return Err(self.problem(start, "DrRacket saved this file in its WXME format", help));
            }
            self.skip_blank()?;
            if self.rest().starts_with("((modname") {
                self.datum()?;
            }
        }
        Ok(())
    }

    /// Passes over white space and comments, and gives the character after them.
    fn skip_blank(&mut self) -> Result<Option<char>, Problem> {
        loop {
            self.take_until(|c| !is_blank(c));
            let start = self.at;
            match self.rest().chars().next() {
                Some(';' | '#') => {}
                other => return Ok(other),
            }
            if self.eat(";") || self.eat("#!/") || self.eat("#! ") {
                self.take_until(|c| c == '\n');
            } else if self.eat("#|") {
                self.block_comment(start)?;
            } else if self.eat("#;") {
                self.after(start)?;
            } else {
                return Ok(Some('#'));
            }
        }
    }

    fn block_comment(&mut self, start: usize) -> Result<(), Problem> {
        let mut open = 1_usize;
        while open > 0 {
            if self.eat("|#") {
                open -= 1;
            } else if self.eat("#|") {
                open += 1;
            } else if self.next().is_none() {
                return Err(self.problem(start, "this comment is never closed", "end it with `|#`"));
            }
        }
        Ok(())
    }

    /// Reads one level further in. The limit keeps the recursion within any thread's stack.
    fn nested<T>(
        &mut self,
        start: usize,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if self.depth == MAX_NESTING {
            let message = format!("this is nested too deeply: the limit is {MAX_NESTING} levels");
            return Err(self.problem(start, message, "check for brackets that are never closed"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads the expression that must follow the prefix at `start`.
    fn after(&mut self, start: usize) -> Result<Datum, Problem> {
        let prefix = &self.source.text[start..self.at];
        self.nested(start, |reader| match reader.skip_blank()? {
            None | Some(')' | ']' | '}') if prefix == "," => {
                Err(reader.problem(start, "a bare comma", COMMA_HELP))
            }
            None | Some(')' | ']' | '}') => {
                Err(reader.problem(start, format!("nothing follows this `{prefix}`"), QUOTE_HELP))
            }
            Some(_) => reader.datum(),
        })
    }

    fn datum(&mut self) -> Result<Datum, Problem> {
        let start = self.at;
        self.count += 1;
        if self.count > MAX_EXPRESSIONS {
            let message = format!("this file has too many expressions: the limit is {MAX_EXPRESSIONS}");
            return Err(self.problem(start, message, "split it between several tests"));
        }
        let shape = match self.rest().chars().next() {
            Some('(' | '[' | '{') => self.list()?,
            Some(close @ (')' | ']' | '}')) => {
                self.at += 1;
                return Err(self.problem(start, format!("this `{close}` closes nothing"), "remove it"));
            }
            Some('"') => Shape::String(self.string()?),
            Some('\'' | '`' | ',' | '#') => match QUOTES.iter().find(|(prefix, _)| self.eat(prefix)) {
                Some((_, name)) => {
                    let head = Datum { shape: Shape::Symbol((*name).into()), span: self.since(start) };
                    Shape::List(vec![head, self.after(start)?])
                }
                None => self.hash()?,
            },
            _ => self.atom()?,
        };
        Ok(Datum { shape, span: self.since(start) })
    }

    fn list(&mut self) -> Result<Shape, Problem> {
        let start = self.at;
        let (open, close) = match self.next() {
            Some('[') => ('[', ']'),
            Some('{') => ('{', '}'),
            _ => ('(', ')'),
        };
        let (mut items, mut dots) = (Vec::new(), Vec::new());
        self.nested(start, |reader| {
            loop {
                match reader.skip_blank()? {
                    Some(found) if found == close => break,
                    Some(found @ (')' | ']' | '}')) => {
                        let message = format!(
                            "the `{open}` on line {} is closed by `{found}`",
                            reader.since(start).line()
                        );
                        reader.at += 1;
                        return Err(reader.problem(reader.at - 1, message, format!("expected `{close}`")));
                    }
                    Some('.') if reader.rest()[1..].chars().next().is_none_or(is_delimiter) => {
                        dots.push((items.len(), reader.at));
                        reader.at += 1;
                    }
                    Some(_) => items.push(reader.datum()?),
                    None => {
                        reader.at = start + 1;
                        return Err(reader.problem(
                            start,
                            format!("this `{open}` is never closed"),
                            format!("add a `{close}`"),
                        ));
                    }
                }
            }
            Ok(())
        })?;
        self.at += 1;
        self.dotted(items, &dots)
    }

    /// Interprets a list's dots, each given as the index of the item after it and its offset.
    fn dotted(&mut self, mut items: Vec<Datum>, dots: &[(usize, usize)]) -> Result<Shape, Problem> {
        match *dots {
            [] => {}
            [(tail, _)] if tail > 0 && tail + 1 == items.len() => match items.remove(tail).shape {
                Shape::List(rest) => items.extend(rest),
                _ => return Ok(Shape::Other),
            },
            [(infix, _), (after, _)] if infix > 0 && after == infix + 1 && after < items.len() => {
                items[..after].rotate_right(1);
            }
            [(_, offset), ..] => {
                self.at = offset + 1;
                return Err(self.problem(offset, "a lone `.` cannot stand here", QUOTE_HELP));
            }
        }
        Ok(Shape::List(items))
    }

    fn string(&mut self) -> Result<String, Problem> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            text.push_str(self.take_until(|c| c == '"' || c == '\\'));
            let here = self.at;
            match self.next() {
                Some('"') => return Ok(text),
                Some(_) => {
                    let Some((escaped, length)) = escape::in_string(self.rest()) else {
                        self.next();
                        return Err(self.problem(
                            here,
                            "unknown escape in a string",
                            "write a backslash as `\\\\`",
                        ));
                    };
                    text.extend(escaped);
                    self.at += length;
                }
                None => {
                    let help = "end it with a plain `\"`, or look for an earlier string that lacks one";
                    return Err(self.problem(start, "this string is never closed", help));
                }
            }
        }
    }

    /// Reads up to a delimiter, resolving bars and backslashes.
    fn word(&mut self) -> Result<String, Problem> {
        let mut name = String::new();
        loop {
            name.push_str(self.take_until(|c| is_delimiter(c) || c == '|' || c == '\\'));
            let start = self.at;
            if self.eat("|") {
                name.push_str(self.take_until(|c| c == '|'));
                self.next().ok_or_else(|| self.problem(start, "this `|` is never closed", QUOTE_HELP))?;
            } else if self.eat("\\") {
                name.push(
                    self.next()
                        .ok_or_else(|| self.problem(start, "nothing follows this `\\`", QUOTE_HELP))?,
                );
            } else {
                return Ok(name);
            }
        }
    }

    fn atom(&mut self) -> Result<Shape, Problem> {
        let start = self.at;
        let name = self.word()?;
        let written = &self.source.text[start..self.at];
        let over_zero = || written.split_once('/').is_some_and(|(_, below)| below.bytes().all(|b| b == b'0'));
        match written {
            "." => Err(self.problem(start, "a lone `.` cannot stand here", QUOTE_HELP)),
            _ if number::is_real(written) => match over_zero() {
                true => Err(self.problem(start, "division by zero", QUOTE_HELP)),
                false => Ok(Shape::Number),
            },
            _ if number::is_complex(written) => Ok(Shape::Other),
            _ if written.starts_with('#') && !written.starts_with("#%") => {
                Err(self.problem(start, "this `#` starts nothing that can be read", QUOTE_HELP))
            }
            _ => Ok(Shape::Symbol(name)),
        }
    }

    /// Reads what starts with `#`.
    fn hash(&mut self) -> Result<Shape, Problem> {
        let start = self.at;
        if self.eat("#\\") {
            let Some((character, length)) = escape::character(self.rest()) else {
                self.take_until(is_delimiter);
                return Err(self.problem(
                    start,
                    "unknown character",
                    "write one like #\\a, #\\space or #\\u3bb",
                ));
            };
            self.at += length;
            return Ok(Shape::Char(character));
        }
        if self.eat("#<<") {
            return self.here_string(start).map(Shape::String);
        }
        if self.eat("#&") {
            return self.after(start).map(|_| Shape::Other);
        }
        if self.eat("#:") {
            return self.word().map(|_| Shape::Other);
        }
        let tag = &self.take_until(is_delimiter)[1..];
        let opens_list = self.rest().starts_with(['(', '[', '{']);
        match tag {
            "t" | "T" | "true" => Ok(Shape::Boolean(true)),
            "f" | "F" | "false" => Ok(Shape::Boolean(false)),
            "" | "rx" | "px" | "rx#" | "px#" if self.rest().starts_with('"') => {
                self.string().map(|_| Shape::Other)
            }
            "s" | "hash" | "hasheq" | "hasheqv" | "hashalw" if opens_list => {
                self.list().map(|_| Shape::Other)
            }
            _ if opens_list && tag.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.list().map(|_| Shape::Other)
            }
            "lang" | "reader" => {
                Err(self.problem(start, format!("`#{tag}` can only start a file"), "remove this line"))
            }
            _ => {
                self.at = start;
                self.atom()
            }
        }
    }

    fn here_string(&mut self, start: usize) -> Result<String, Problem> {
        let terminator = self.take_until(|c| c == '\n');
        let mut lines = Vec::new();
        while self.eat("\n") {
            match self.take_until(|c| c == '\n') {
                line if line == terminator => return Ok(lines.join("\n")),
                line => lines.push(line),
            }
        }
        Err(self.problem(
            start,
            "this string is never closed",
            format!("end it with the line `{terminator}`"),
        ))
    }
}
