//! A driver's reply and the wire format, which a student's process can fill with any bytes.

#![no_main]

use runtests::judge;
use runtests::language::function::Reply;
use runtests::value::{Comparison, Notation, Type, wire};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reply = Reply::read(bytes);
    let Ok(values) = wire::decode(bytes) else { return assert!(reply.is_err()) };
    let encoded = wire::encode(&values);
    assert_eq!(wire::encode(&wire::decode(&encoded).unwrap()), encoded);

    let [expected, actual, ..] = &values[..] else { return };
    for loose in [false, true] {
        let tolerance = loose.then_some(1e-9);
        let comparison = Comparison { tolerance, expected_keys_are_text: loose, actual_keys_are_text: loose };
        if !comparison.equal(expected, actual) {
            comparison.first_difference(expected, actual);
        }
    }
    judge::mismatch(None, &Notation::PLAIN.show(expected), &Notation::PLAIN.brief(actual));
    drop(Type::infer(expected).fit(actual, Some(32)));
});
