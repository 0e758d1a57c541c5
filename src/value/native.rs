//! Types in a language's own spelling, as `cases.json` has them. One grammar reads them all.

use super::{MAX_WRITTEN_DEPTH, Type};

/// No real type is spelled with more characters.
const MAX_LENGTH: usize = 2000;

/// Words that say nothing about which values a type holds.
const QUALIFIERS: [&str; 4] = ["const", "final", "mut", "volatile"];

/// Words that C runs together into one name.
const C_WORDS: [&str; 7] = ["signed", "unsigned", "short", "long", "int", "char", "double"];

impl Type {
    /// Reads a spelling such as `int*`, `std::vector<int>`, `List<String>`, `[]int`, `[Int]`,
    /// `Maybe Int` or `dict[str, int]`. `own` is asked first about the whole spelling and about
    /// each name, for those that languages disagree on, such as `Integer`.
    pub fn from_native(spelling: &str, own: &dyn Fn(&str) -> Option<Type>) -> Result<Self, String> {
        if spelling.len() > MAX_LENGTH {
            return Err(format!("a type may have at most {MAX_LENGTH} characters"));
        }
        let mut parser = Parser { tokens: tokens(spelling), own, depth: 0 };
        let read = own(spelling.trim()).or_else(|| parser.ty().filter(|_| parser.tokens.is_empty()));
        read.ok_or_else(|| format!("`{spelling}` is not a type that function cases can use"))
    }
}

/// Names and single marks, last first.
fn tokens(spelling: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = spelling.trim_start();
    while let Some(first) = rest.chars().next() {
        let name = rest.find(|c: char| !c.is_alphanumeric() && !"_:.'".contains(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(name.max(first.len_utf8()));
        if token != "&" && !token.starts_with('\'') && !QUALIFIERS.contains(&token) {
            tokens.push(token.rsplit([':', '.']).next().filter(|last| !last.is_empty()).unwrap_or(token));
        }
        rest = after.trim_start();
    }
    tokens.reverse();
    tokens
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    own: &'a dyn Fn(&str) -> Option<Type>,
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Passes over an array's size, if it has one, and its closing bracket.
    fn size(&mut self) -> Option<()> {
        self.tokens.pop_if(|next| next.parse::<usize>().is_ok());
        self.expect("]")
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_WRITTEN_DEPTH).then_some(())
    }

    fn ty(&mut self) -> Option<Type> {
        let depth = self.depth;
        let mut ty = self.primary()?;
        loop {
            ty = if self.eat("*") {
                if ty == Type::Char { Type::String } else { Type::list(ty) }
            } else if self.eat("[") {
                self.size()?;
                Type::list(ty)
            } else if self.eat("|") {
                (self.primary()? == Type::Void).then(|| Type::option(ty))?
            } else {
                self.depth = depth;
                return Some(ty);
            };
            self.descend()?;
        }
    }

    fn primary(&mut self) -> Option<Type> {
        self.descend()?;
        let ty = match self.tokens.pop()? {
            "*" => Type::option(self.ty()?),
            "[" if self.size().is_some() => Type::list(self.ty()?),
            "[" => {
                let is_text = self.tokens.last() == Some(&"Char");
                let item = self.ty()?;
                self.eat(";");
                self.size()?;
                if is_text { Type::String } else { Type::list(item) }
            }
            "(" => match self.until(")")? {
                items if items.len() > 1 => Type::Tuple(items),
                mut items => items.pop().unwrap_or(Type::Void),
            },
            "interface" => self.expect("{").and(self.expect("}")).map(|()| Type::Any)?,
            name => self.named(name)?,
        };
        self.depth -= 1;
        Some(ty)
    }

    fn until(&mut self, close: &str) -> Option<Vec<Type>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            // Neither the size in `std::array<int, 3>` nor the error in Go's `(int, error)` is an item.
            if self.tokens.pop_if(|next| next.parse::<usize>().is_ok() || *next == "error").is_none() {
                items.push(self.ty()?);
            }
        }
        Some(items)
    }

    fn named(&mut self, name: &str) -> Option<Type> {
        let mut words = vec![name];
        while C_WORDS.contains(&name)
            && let Some(word) = self.tokens.pop_if(|next| C_WORDS.contains(next))
        {
            words.push(word);
        }
        if let Some(ty) = (self.own)(&words.join(" ")).or_else(|| scalar(&words)) {
            return Some(ty);
        }
        let inner = match self.tokens.as_slice() {
            [.., "]", "["] => Vec::new(),
            [.., "["] if name == "map" => {
                self.eat("[");
                let mut key = self.until("]")?;
                key.push(self.ty()?);
                key
            }
            // Haskell applies a type by juxtaposition.
            [.., next] if matches!(name, "Maybe" | "Map") && *next != "<" => {
                let count = if name == "Map" { 2 } else { 1 };
                (0..count).map(|_| self.primary()).collect::<Option<_>>()?
            }
            [.., open @ ("<" | "[")] => {
                let close = if *open == "<" { ">" } else { "]" };
                self.tokens.pop();
                self.until(close)?
            }
            _ => Vec::new(),
        };
        container(&name.to_lowercase(), &inner)
    }
}

fn scalar(words: &[&str]) -> Option<Type> {
    Some(match words {
        _ if words.contains(&"double") => Type::Float,
        _ if words.contains(&"long") || words == ["unsigned"] || words == ["unsigned", "int"] => Type::Long,
        [_, _, ..] => Type::Int,
        _ => match words.first()?.to_lowercase().as_str() {
            "int" | "integer" | "short" | "byte" | "signed" | "int8" | "int16" | "int32" | "uint8"
            | "uint16" | "i8" | "i16" | "i32" | "u8" | "u16" | "int8_t" | "int16_t" | "int32_t"
            | "uint8_t" | "uint16_t" => Type::Int,
            "long" | "int64" | "uint" | "uint32" | "uint64" | "i64" | "u32" | "u64" | "isize" | "usize"
            | "int64_t" | "uint32_t" | "uint64_t" | "size_t" | "ssize_t" | "word" => Type::Long,
            "bigint" | "biginteger" | "i128" | "u128" => Type::BigInt,
            "float" | "double" | "float32" | "float64" | "f32" | "f64" => Type::Float,
            "bool" | "boolean" | "_bool" => Type::Bool,
            "char" | "character" | "rune" => Type::Char,
            "string" | "str" | "string_view" => Type::String,
            "void" | "none" | "null" | "undefined" => Type::Void,
            // As a float, JavaScript's `number` would have its integers compared with a tolerance.
            "any" | "unknown" | "number" => Type::Any,
            _ => return None,
        },
    })
}

fn container(name: &str, inner: &[Type]) -> Option<Type> {
    let is_list =
        matches!(name, "list" | "vector" | "vec" | "array" | "arraylist" | "linkedlist" | "sequence");
    let is_map = matches!(
        name,
        "map" | "dict" | "hashmap" | "treemap" | "btreemap" | "linkedhashmap" | "unordered_map"
    );
    Some(match (name, inner) {
        (_, []) if is_list => Type::list(Type::Any),
        (_, [item]) if is_list => Type::list(item.clone()),
        (_, []) if is_map => Type::map(Type::Any, Type::Any),
        (_, [key, value]) if is_map => Type::map(key.clone(), value.clone()),
        ("tuple" | "pair", [_, ..]) => Type::Tuple(inner.to_vec()),
        ("option" | "optional" | "maybe", [item]) => Type::option(item.clone()),
        _ => return None,
    })
}
