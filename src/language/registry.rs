//! Languages by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::interface::Language;

/// The languages that a suite may select.
#[derive(Clone, Default)]
pub struct Registry {
    languages: BTreeMap<String, Arc<dyn Language>>,
    aliases: BTreeMap<String, String>,
}

impl Registry {
    /// Adds a language, replacing any of the same name.
    pub fn register(&mut self, language: Arc<dyn Language>) {
        let name = language.config().name.to_lowercase();
        self.aliases
            .extend(language.config().aliases.iter().map(|alias| (alias.to_lowercase(), name.clone())));
        self.aliases.insert(name.clone(), name.clone());
        self.languages.insert(name, language);
    }

    /// The registered name for a name or an alias in any letter case.
    pub fn normalize(&self, name: &str) -> Option<&str> {
        self.aliases.get(&name.trim().to_lowercase()).map(String::as_str)
    }

    /// The language with this name or alias.
    pub fn get(&self, name: &str) -> Option<Arc<dyn Language>> {
        self.languages.get(self.normalize(name)?).cloned()
    }

    /// Whether a language has this name or alias.
    pub fn is_supported(&self, name: &str) -> bool {
        self.normalize(name).is_some()
    }

    /// Every language, sorted by name.
    pub fn list(&self) -> impl Iterator<Item = &Arc<dyn Language>> {
        self.languages.values()
    }

    /// Every name and alias, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.aliases.keys().map(String::as_str)
    }

    /// Removes every language.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
