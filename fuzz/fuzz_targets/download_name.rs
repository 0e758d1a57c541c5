//! The names of a bulk download's entries, part of which a student chooses.

#![no_main]

use runtests::class::handins::parse_download_name;

libfuzzer_sys::fuzz_target!(|name: &str| {
    // Random text is rarely in Brightspace's form, whose date has a parser of its own.
    for name in [name.to_owned(), format!("1-2 - Al - {name}")] {
        if let Some(parsed) = parse_download_name(&name) {
            assert!(name.contains(&parsed.student) && name.ends_with(&parsed.file));
            assert!(!parsed.id.is_empty() && parsed.id.bytes().all(|byte| byte.is_ascii_digit()));
        }
    }
});
