//! Values from JSON, with integers kept exact and members kept in order.

use std::collections::HashSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{MAX_WRITTEN_DEPTH, Value};

impl Value {
    /// Reads JSON.
    pub fn from_json(json: &RawValue) -> serde_json::Result<Self> {
        value(json, 0)
    }

    /// The number or boolean that JSON writes as the key `text`.
    pub(super) fn from_key(text: &str) -> Option<Self> {
        // JSON's own grammar decides, so that a key such as "007" stays text.
        let json: &RawValue = serde_json::from_str(text).ok()?;
        (json.get() == text).then(|| text.parse().ok().map(Self::Bool).or_else(|| Self::number(text)))?
    }
}

fn value(json: &RawValue, depth: usize) -> serde_json::Result<Value> {
    let text = json.get();
    if depth == MAX_WRITTEN_DEPTH && text.starts_with(['[', '{']) {
        return Err(Error::custom(format!("this is nested more than {MAX_WRITTEN_DEPTH} deep")));
    }
    match text.as_bytes().first() {
        Some(b'n') => Ok(Value::Null),
        Some(b't' | b'f') => Ok(Value::Bool(text == "true")),
        Some(b'"') => serde_json::from_str(text).map(Value::String),
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            items.into_iter().map(|item| value(item, depth + 1)).collect::<Result<_, _>>().map(Value::List)
        }
        Some(b'{') => {
            let entry = |(key, item)| Ok((Value::String(key), value(item, depth + 1)?));
            members(json)?.into_iter().map(entry).collect::<Result<_, _>>().map(Value::Map)
        }
        _ => Value::number(text).ok_or_else(|| Error::custom(format!("{text} is too large for a float"))),
    }
}

/// An object's members in written order, unparsed. A repeated name is an error.
pub fn members(json: &RawValue) -> serde_json::Result<Vec<(String, &RawValue)>> {
    serde_json::Deserializer::from_str(json.get()).deserialize_map(Members)
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let members: Self::Value =
            std::iter::from_fn(|| object.next_entry().transpose()).collect::<Result<_, _>>()?;
        let mut names = HashSet::new();
        match members.iter().map(|(name, _)| name).find(|name| !names.insert(*name)) {
            Some(name) => Err(Error::custom(format!("the key {name:?} appears twice"))),
            None => Ok(members),
        }
    }
}
