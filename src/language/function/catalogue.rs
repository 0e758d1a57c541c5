//! The signatures that a whole suite uses, so that one build can serve all of its leaves.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::call::{Call, Signature};
use crate::language::Case;
use crate::options::{Assignment, State};

type ByLoadcode = BTreeMap<Vec<String>, BTreeSet<Arc<Signature>>>;

/// Signatures by assignment and `loadcode`. A compiled language keeps one as a field.
#[derive(Debug, Default)]
pub struct Catalogue(Mutex<Vec<(Weak<Assignment>, ByLoadcode)>>);

impl Catalogue {
    /// Adds the signatures of a leaf, from what [`cases`](super::cases) gave for it.
    pub fn record(&self, state: &State, cases: &[Case]) {
        if let Some(call) = cases.first().and_then(Case::data::<Call>) {
            self.with(state, |known| known.extend(call.siblings.iter().cloned()));
        }
    }

    /// Every signature recorded with this leaf's `loadcode`, sorted.
    pub fn signatures(&self, state: &State) -> Vec<Arc<Signature>> {
        self.with(state, |known| known.iter().cloned().collect())
    }

    fn with<T>(&self, state: &State, act: impl FnOnce(&mut BTreeSet<Arc<Signature>>) -> T) -> T {
        let mut suites = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        suites.retain(|(assignment, _)| assignment.strong_count() > 0);
        let this = Arc::downgrade(&state.assignment);
        let at = suites.iter().position(|(assignment, _)| assignment.ptr_eq(&this)).unwrap_or_else(|| {
            suites.push((this, ByLoadcode::new()));
            suites.len() - 1
        });
        act(suites[at].1.entry(state.settings.loadcode.clone()).or_default())
    }
}
