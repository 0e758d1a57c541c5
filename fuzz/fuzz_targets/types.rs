//! Types in a language's own spelling.

#![no_main]

use std::sync::Arc;

use runtests::sexp::{self, Source};
use runtests::value::Type;

libfuzzer_sys::fuzz_target!(|spelling: &str| {
    if let Ok(ty) = Type::from_native(spelling, &|_| None) {
        let source = Arc::new(Source { path: "options.ss".into(), text: ty.to_string() });
        // The two notations count nesting differently, so a signature may refuse what a spelling allows.
        if let Ok(again) = Type::from_datum(&sexp::read(source).unwrap()[0]) {
            assert_eq!(again, ty);
        }
    }
});
