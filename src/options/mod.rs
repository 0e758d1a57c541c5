//! The options that a suite can set, and the state table that carries them down the hierarchy.

mod settings;
mod state;

pub use settings::*;
pub use state::{Form, Kind, StaffFile, State};
