//! The mark on descriptor 3, and the message on descriptor 4.

#![no_main]

use std::time::Duration;

use runtests::sandbox::{Ending, Limits, Outcome};
use runtests::{judge, mark};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let silent = Outcome::silent(Ending::Exited(0), Limits { cpu: Duration::ZERO, memory: 0, output: 0 });
    let outcome = Outcome { result: bytes.into(), message: bytes.into(), ..silent };
    let percent = judge::reported_mark(&outcome, "test.exe").exact_percent;
    assert!((mark::whole(0)..=mark::full()).contains(&percent));
    mark::show(&percent).to_string();
});
