//! Writing a value for people, in a language's own style.

use std::fmt::Write;

use super::Value;

/// How many bytes of a value [`Notation::brief`] shows.
const BRIEF: usize = 200;

/// How a language writes values. Start from [`Notation::PLAIN`] and change what differs.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// Null.
    pub null: &'static str,
    /// False, then true.
    pub booleans: [&'static str; 2],
    /// What goes between items.
    pub separator: &'static str,
    /// What goes around a list.
    pub list: [&'static str; 2],
    /// What goes around a tuple.
    pub tuple: [&'static str; 2],
    /// What goes around a set.
    pub set: [&'static str; 2],
    /// What goes around a map.
    pub map: [&'static str; 2],
    /// What goes before, between and after a key and its value.
    pub entry: [&'static str; 3],
    /// The whole text of any value that the fields above get wrong.
    pub special: fn(&Value) -> Option<String>,
}

impl Notation {
    /// Much like JSON.
    pub const PLAIN: Self = Self {
        null: "null",
        booleans: ["false", "true"],
        separator: ", ",
        list: ["[", "]"],
        tuple: ["(", ")"],
        set: ["{", "}"],
        map: ["{", "}"],
        entry: ["", ": ", ""],
        special: |_| None,
    };

    /// The whole value.
    pub fn show(&self, value: &Value) -> String {
        self.show_up_to(value, usize::MAX)
    }

    /// As much as suits a one-line message.
    pub fn brief(&self, value: &Value) -> String {
        self.show_up_to(value, BRIEF)
    }

    /// At most `limit` bytes of the value, and then `…` if there is more.
    pub fn show_up_to(&self, value: &Value, limit: usize) -> String {
        let mut out = String::new();
        self.write(value, limit, &mut out);
        if out.len() > limit {
            out.truncate(out.floor_char_boundary(limit));
            out.push('…');
        }
        out
    }

    fn write(&self, value: &Value, limit: usize, out: &mut String) {
        if let Some(text) = (self.special)(value) {
            return out.push_str(&text);
        }
        let [open, close] = match value {
            Value::List(_) => self.list,
            Value::Tuple(_) => self.tuple,
            Value::Set(_) => self.set,
            Value::Map(_) => self.map,
            _ => return self.write_scalar(value, limit, out),
        };
        let is_map = matches!(value, Value::Map(_));
        out.push_str(open);
        for (index, child) in value.children().enumerate() {
            if out.len() > limit {
                return;
            }
            let (before, after) = match (is_map, index % 2) {
                (false, _) => ("", ""),
                (true, 0) => (self.entry[0], self.entry[1]),
                (true, _) => ("", self.entry[2]),
            };
            if index > 0 && !(is_map && index % 2 == 1) {
                out.push_str(self.separator);
            }
            out.push_str(before);
            self.write(child, limit, out);
            out.push_str(after);
        }
        out.push_str(close);
    }

    fn write_scalar(&self, value: &Value, limit: usize, out: &mut String) {
        let written = match value {
            Value::Bool(truth) => out.write_str(self.booleans[usize::from(*truth)]),
            Value::Int(number) => write!(out, "{number}"),
            Value::Float(number) => write!(out, "{number:?}"),
            Value::Fraction(number) => write!(out, "{number}"),
            Value::Char(character) => quote([*character], '\'', out),
            Value::String(text) => quote(text.chars().take(limit), '"', out),
            Value::Symbol(name) => write!(out, "'{name}"),
            Value::Big(text) | Value::Opaque(text) => out.write_str(text),
            _ => out.write_str(self.null),
        };
        written.expect("a string takes every write");
    }
}

/// Uses only the escapes that most languages share.
fn quote(text: impl IntoIterator<Item = char>, mark: char, out: &mut String) -> std::fmt::Result {
    out.push(mark);
    for character in text {
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character == mark || character == '\\' => out.extend(['\\', character]),
            _ if character.is_control() => write!(out, "\\u{:04x}", u32::from(character))?,
            _ => out.push(character),
        }
    }
    out.write_char(mark)
}
