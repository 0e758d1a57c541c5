//! Reading a suite: the reader, the options, the walk and its errors.

mod errors;
mod inheritance;
mod reader;
mod walk;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use runtests::suite::{Plan, Request};

/// The top options of a suite that needs no toolchain.
const CAT: (&str, &str) = ("in/options.ss", "(language command) (run cat)");

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn plan(path: &Path) -> Plan {
    Plan::read(path, &Request::default(), &runtests::language::builtin()).unwrap_or_else(|problems| {
        panic!("{:#?}", problems.iter().map(|it| format!("{}: {}", it.place, it.message)).collect::<Vec<_>>())
    })
}
