//! Comparing output. The first byte picks the options, and a NUL parts the expected from the actual.

#![no_main]

use runtests::judge;
use runtests::options::{Compare, CompareMode, Settings};
use runtests::record::Status;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, texts)) = bytes.split_first() else { return };
    let mut texts = texts.splitn(2, |byte| *byte == 0);
    let Some((expected, actual)) = texts.next().zip(texts.next()) else { return };
    let modes = [CompareMode::Lines, CompareMode::Exact, CompareMode::Tokens];
    let [ignore_case, near, any_order] = [1, 2, 4].map(|bit| choice & bit != 0);
    let passes = |any_order| {
        let compare = Compare { mode: modes[usize::from(choice >> 3) % modes.len()], ignore_case, any_order };
        let settings = Settings { compare, tolerance: near.then_some(0.1), ..Settings::default() };
        judge::compare(actual, expected, &settings).unwrap().status == Status::Passed
    };
    assert!(!passes(false) || passes(any_order), "what is right in order is right in any order");
});
