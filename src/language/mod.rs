//! The [`Language`] trait, the [`Registry`], what languages share, and a folder for each.

mod environment;
mod interface;
mod memo;
mod registry;
mod resident;
mod run;
mod toolchain;

pub mod cache;
pub mod compiled;
pub mod custom;
pub mod forbid;
pub mod function;
pub mod prose;
pub mod syntax;

mod c;
mod command;
mod external;
mod go;
mod haskell;
mod java;
mod javascript;
mod python;
mod racket;
mod rust;
mod staff_main;

pub use interface::{Case, Config, Handling, Language};
pub use memo::Memo;
pub use racket::{WXME, wxme_text};
pub use registry::Registry;
pub use run::{Attempt, MB, Part, Run, Stop, token};
pub use toolchain::{Tool, Toolchain};

/// The built-in languages.
pub fn builtin() -> Registry {
    let mut registry = Registry::default();
    for register in [
        c::register,
        command::register,
        external::register,
        go::register,
        haskell::register,
        java::register,
        javascript::register,
        python::register,
        racket::register,
        rust::register,
        // Last, since it adds a `prose/L` for each language before it.
        prose::register,
    ] {
        register(&mut registry);
    }
    registry
}
