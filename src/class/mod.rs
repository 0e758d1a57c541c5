//! A whole class: from the bulk download, through stored results and hand marks, to the gradebook.

mod attention;
mod export;
mod fingerprint;
pub mod gradebook;
mod hand;
pub mod handins;
mod index;
mod machine;
mod manifest;
mod marking;
mod overview;
mod results;
pub mod review;
mod row;
pub mod slurm;
mod store;
mod stored;
mod summary;
mod table;

use std::io;

pub use export::Export;
pub use marking::{Marking, Order, Shard};
pub use overview::Overview;
pub use results::Results;
pub use store::{Access, Store};
pub use summary::Summary;

/// Why work on a class stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user named or wrote is wrong.
    #[error("{0}")]
    Usage(String),
    /// The machine failed.
    #[error(transparent)]
    System(#[from] io::Error),
}

/// A BLAKE3 hash as it is stored. 128 bits are plenty to tell versions apart.
fn hex(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}

/// A hash of a value's JSON.
fn digest(value: &impl serde::Serialize) -> String {
    hex(blake3::hash(&serde_json::to_vec(value).expect("plain data has a JSON form")))
}

/// `1 test`, or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of some names, and how many are left out.
pub fn some_of<T: AsRef<str>>(names: &[T], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}
