//! The man pages, made from the definitions of the command line and the options.

use std::io;

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::options::{CONFIG, Inheritance, OPTIONS, Spec};
use crate::{sexp, suite};

const EXITS: [(&str, &str); 4] = [
    (
        "0",
        "Every test earned full marks. For class, every submission was marked; for verify, all is as expected.",
    ),
    ("1", "Marks were lost (not for class), some are still deferred, or verify found a difference."),
    ("2", "Bad usage or a bad suite, found before anything ran."),
    (
        "3",
        "Something could not be marked, by a fault of the suite, the toolchain or runtests. This wins over 1.",
    ),
];

const LAYOUT: [(&str, &str); 7] = [
    ("in/", "The hierarchy. Without it, the assignment's own directory is, less the names below."),
    ("provided/", "Laid over the submission for every test."),
    ("solution/", "The reference solution."),
    ("variants/NAME/", "Another solution, with an expect.ss that holds (total N), (fails ID...) or both."),
    ("answers/", "Expected output for tests that have none of their own: ID.out, or ID/CASE.out."),
    ("languages/NAME/definitions.ss", "A custom language."),
    (
        "config.ss, mark-scheme, computeMarks-postprocess",
        "The assignment's settings, and the marksheet's preface and hook.",
    ),
];

const DESCRIPTION: [&str; 3] = [
    "An assignment holds a hierarchy of directories. Each leaf is one test, whose id is its path. Each \
     directory starts from a copy of its parent's settings. Its options.ss is applied, then its files are \
     interpreted, and then its subdirectories are visited in natural order.",
    "A deeper option or file replaces an inherited one, unless its entry says otherwise. A file name is \
     resolved where it was written. The extension .rkt is accepted wherever .ss is.",
    "The files are read as Racket reads them. Where text is wanted, a bare word means its own spelling; \
     text with spaces or commas goes in plain double quotes. B is #t or #f.",
];

/// Each page's file name and content.
pub fn pages(command: clap::Command) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let source = format!("runtests {}", env!("CARGO_PKG_VERSION"));
    let mut pages = Vec::new();
    for command in std::iter::once(&command).chain(command.get_subcommands().filter(|it| !it.is_hide_set())) {
        let (man, mut page) = (Man::new(command.clone()).source(&source), Vec::new());
        man.render(&mut page)?;
        let mut ending = Roff::new();
        if command.has_subcommands() {
            section(&mut ending, "EXIT STATUS", EXITS);
        }
        let other = if command.has_subcommands() {
            "runtests-options(5)"
        } else {
            "runtests(1), runtests-options(5)"
        };
        ending.control("SH", ["SEE ALSO"]).text([roman(other)]).to_writer(&mut page)?;
        pages.push((man.get_filename(), page));
    }
    pages.push(("runtests-options.5".into(), options_page(&source).into_bytes()));
    Ok(pages)
}

fn section<S: Into<String>>(
    page: &mut Roff,
    title: &str,
    entries: impl IntoIterator<Item = (&'static str, S)>,
) {
    page.control("SH", [title]);
    for (term, meaning) in entries {
        page.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
}

fn entry<T>(spec: &Spec<T>) -> (&'static str, String) {
    let inheritance = match spec.inheritance {
        Inheritance::Replaces => "",
        Inheritance::Repeats => " It may be repeated in one directory.",
        Inheritance::AddsUp => " It adds to those above.",
        Inheritance::NotInherited => " It is not inherited.",
    };
    let default = spec
        .default
        .filter(|default| !default.is_empty())
        .map(|default| format!(" The default is {default}."));
    (spec.usage, format!("{}{inheritance}{}", spec.help, default.unwrap_or_default()))
}

fn options_page(source: &str) -> String {
    let mut page = Roff::new();
    page.control("TH", ["runtests-options", "5", " ", source]);
    page.control("SH", ["NAME"]).text([roman("runtests-options - the files and options of an assignment")]);
    page.control("SH", ["DESCRIPTION"]);
    page.text([roman(DESCRIPTION[0])]);
    for paragraph in &DESCRIPTION[1..] {
        page.control("PP", []).text([roman(*paragraph)]);
    }
    section(&mut page, "FILES", LAYOUT);
    section(&mut page, "OPTIONS.SS", OPTIONS.iter().map(entry));
    section(&mut page, "CONFIG.SS", CONFIG.iter().map(entry));
    page.control("SH", ["LIMITS"]).text([roman(format!(
        "A file of expressions may be {} MB, nested {} deep. A hierarchy may be {} levels deep, with {} entries.",
        sexp::MAX_FILE_MB,
        sexp::MAX_NESTING,
        suite::MAX_DEPTH,
        suite::MAX_ENTRIES,
    ))]);
    page.control("SH", ["SEE ALSO"]).text([roman("runtests(1), runtests-explain(1)")]);
    page.render()
}
