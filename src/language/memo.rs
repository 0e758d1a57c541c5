//! Work that is done once and shared between workers.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Slot = Arc<dyn Any + Send + Sync>;

/// Values by type and key. A worker that asks for one being made waits for it.
#[derive(Debug, Default)]
pub struct Memo(Mutex<HashMap<(TypeId, Vec<u8>), Slot>>);

impl Memo {
    /// The `T` for `key`, made by `make` if this is the first time of asking.
    pub fn get<T: Clone + Send + Sync + 'static>(&self, key: impl Hash, make: impl FnOnce() -> T) -> T {
        let mut bytes = KeyBytes(Vec::new());
        key.hash(&mut bytes);
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots
            .entry((TypeId::of::<T>(), bytes.0))
            .or_insert_with(|| Arc::new(OnceLock::<T>::new()))
            .clone();
        drop(slots);
        let slot: &OnceLock<T> = slot.downcast_ref().expect("slots are keyed by type");
        slot.get_or_init(make).clone()
    }
}

/// Keeps a key whole, so that two keys can never be mistaken for each other as two hashes could.
struct KeyBytes(Vec<u8>);

impl Hasher for KeyBytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes are used, not a hash of them")
    }
}
