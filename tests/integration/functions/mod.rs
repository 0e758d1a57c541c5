//! Function cases: what all languages share, and one table of fixtures over every language.

mod confined;
mod fixtures;
mod go;
mod haskell;
mod round_trip;
mod rust;
mod sheet;
mod spellings;
mod staff_mains;
mod suites;
mod values;

/// Makes a test for each language, which passes its name to `$check` if its toolchain is installed.
macro_rules! in_every_language {
    ($check:ident) => {
        super::in_every_language!($check: python "python3", racket "racket", javascript "node", c "gcc", cpp "g++",
            java "javac", go "go", haskell "ghc", rust "rustc");
    };
    ($check:ident: $($language:ident $tool:literal),*) => {$(
        #[test]
        fn $language() {
            if crate::support::have($tool) {
                $check(stringify!($language));
            }
        }
    )*};
}
use in_every_language;

/// The name of a student's file in a language.
fn file_for(language: &str, stem: &str) -> String {
    format!("{stem}.{}", runtests::language::builtin().get(language).unwrap().config().extension)
}
