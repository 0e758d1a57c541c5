//! What every HTML page shares: the frame, the stylesheet, and escaping that is always on.

use std::io;

use minijinja::{AutoEscape, Environment, Value};

use super::harmless;

/// A set of templates. Each may begin `{% extends "page" %}`, and fill the blocks `title`, `style`,
/// `body` and `script`.
#[derive(Debug)]
pub struct Pages(Environment<'static>);

impl Pages {
    /// Compiles templates, given by name and source.
    ///
    /// # Panics
    /// If one is not valid. They are part of the program.
    pub fn new(templates: &[(&'static str, &'static str)]) -> Self {
        let mut environment = Environment::new();
        // The default goes by the template's name, and would leave these unescaped.
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        let shared = [("page", include_str!("page.html")), ("style", include_str!("page.css"))];
        for (name, source) in shared.iter().chain(templates) {
            environment.add_template(name, source).expect("the template is valid");
        }
        Self(environment)
    }

    /// Fills a template. Every string in `data` is made harmless and is escaped.
    pub fn render(&self, name: &str, data: &impl serde::Serialize) -> io::Result<String> {
        let data = value(serde_json::to_value(data)?);
        let page = self.0.get_template(name).and_then(|template| template.render(data));
        // minijinja escapes slashes too, which guards nothing once `<` is, and hides `3/5` from grep.
        Ok(page.map_err(io::Error::other)?.replace("&#x2f;", "/"))
    }
}

fn value(data: serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match data {
        Json::Null => ().into(),
        Json::Bool(truth) => truth.into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => harmless(&text).as_ref().into(),
        Json::Array(items) => items.into_iter().map(value).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let fields = fields.into_iter().map(|(name, field)| (name, value(field)));
            fields.collect::<std::collections::BTreeMap<_, _>>().into()
        }
    }
}
