//! `cases.json`, and the diagnostics that point into it.

#![no_main]

use std::sync::Arc;

use runtests::language::function;
use runtests::options::State;
use runtests::sexp;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(problems) = function::supply_json(&mut State::new(Arc::default()), text) {
        sexp::print_problems(&problems[..1], &mut termcolor::NoColor::new(Vec::new())).unwrap();
    }
});
