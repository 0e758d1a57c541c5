//! The whole `runtests` command with one more language: `cargo run --example perl -- languages`.

mod language;

use std::sync::Arc;

use runtests::language::{builtin, prose};

fn main() -> std::process::ExitCode {
    let mut registry = builtin();
    registry.register(Arc::new(language::Perl::default()));
    prose::register(&mut registry);
    runtests::cli::main_with(&registry)
}
