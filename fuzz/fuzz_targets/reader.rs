//! The reader, and all that is made from its expressions: options, values, types and diagnostics.

#![no_main]

use std::sync::Arc;

use runtests::options::Form;
use runtests::sexp::{self, Source};
use runtests::value::{Type, Value};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut problems = Vec::new();
    let read = sexp::read(Arc::new(Source { path: "options.ss".into(), text: text.into() }));
    for datum in read.map_err(|problem| problems.push(problem)).unwrap_or_default() {
        assert!(!datum.span.text().is_empty());
        problems.extend(Value::from_datum(&datum).err());
        problems.extend(Type::from_datum(&datum).err());
        match Form::new(&datum) {
            Ok(form) => {
                form.printed_values();
                problems.extend([form.text().err(), form.amount("seconds").err()].into_iter().flatten());
            }
            Err(problem) => problems.push(problem),
        }
    }
    problems.truncate(4);
    let mut shown = termcolor::NoColor::new(Vec::new());
    sexp::print_problems(&problems, &mut shown).unwrap();
    assert!(!shown.get_ref().contains(&0x1b), "a diagnostic could drive the terminal");
});
