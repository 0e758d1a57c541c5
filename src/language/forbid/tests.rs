//! The analysis alone, on the annotated sources in `fixtures/forbid`.
//!
//! A comment `? START NAME... => VERDICT` asks for the verdict when the names are forbidden. START is
//! a function, or `*` for all the code. A name after `but:` is allowed. VERDICT is `clean`, `unknown`,
//! `here` for a use on the comment's own line, or `forbidden` for one anywhere.

use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::load::{Files, Program};
use super::start::Start;
use super::verdict::{Analysis, Verdict};
use crate::files::{File, Tree};
use crate::language::syntax::Grammar;

const EXTENSIONS: [&str; 9] = ["py", "js", "rkt", "c", "cpp", "java", "go", "hs", "rs"];

fn fixture(extension: &str) -> Tree {
    let mut tree = Tree::default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/forbid").join(extension);
    tree.add_staff_path(&folder, Path::new("")).unwrap();
    tree
}

fn main_file(extension: &str) -> PathBuf {
    format!("main.{extension}").into()
}

fn verdict(extension: &str, tree: &Tree, start: &str, names: &[&str]) -> Verdict {
    let files: Files = tree.files.iter().map(|(path, file)| (&**path, file)).collect();
    let start = if start == "*" { Start::Anywhere } else { Start::Function(start.into()) };
    let (allow, forbid): (Vec<&str>, Vec<&str>) = names.iter().partition(|name| name.starts_with("but:"));
    let allow: Vec<_> = allow.iter().map(|name| name["but:".len()..].to_owned()).collect();
    let forbid: Vec<_> = forbid.iter().map(|name| name.to_string()).collect();
    let grammar = Grammar::of(extension).unwrap();
    match Program::read(grammar, &files, &[main_file(extension)], start != Start::Anywhere, &mut |_| None) {
        Ok(program) => Analysis::new(program).verdict(&start, &forbid, &allow),
        Err(why) => Verdict::Unknown(why),
    }
}

#[test]
fn each_annotation_holds() {
    let mut wrong = Vec::new();
    for extension in EXTENSIONS {
        let tree = fixture(extension);
        let mut asked = 0;
        for (path, file) in &tree.files {
            for (row, line) in crate::files::decode(&file.bytes).lines().enumerate() {
                for (question, wanted) in line.split(" ? ").skip(1).filter_map(|text| text.split_once(" => "))
                {
                    let words: Vec<_> = question.split(' ').collect();
                    let place = format!("{}:{}:", path.display(), row + 1);
                    let seen = verdict(extension, &tree, words[0], &words[1..]);
                    let right = match (&seen, wanted) {
                        (Verdict::Forbidden(message), "here") => message.contains(&place),
                        (Verdict::Forbidden(_), "forbidden") | (Verdict::Clean, "clean") => true,
                        (Verdict::Unknown(_), "unknown") => true,
                        _ => false,
                    };
                    asked += 1;
                    if !right {
                        wrong.push(format!("{place} {question}: wanted {wanted}, saw {seen:?}"));
                    }
                }
            }
        }
        assert!(asked > 10, "{extension} has only {asked} questions");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn past_a_limit_the_verdict_is_unknown() {
    let nested = format!("{}1{}", "(lambda (x) ".repeat(600), ")".repeat(600));
    for (source, reason) in [(nested, "nested more than 500"), (" ".repeat(5 << 20), "more than 4 MB")] {
        let tree = Tree::from_iter([("main.rkt", File::new(source))]);
        let seen = verdict("rkt", &tree, "*", &["loops"]);
        assert!(matches!(&seen, Verdict::Unknown(why) if why.contains(reason)), "{seen:?}");
    }
}

#[test]
fn deep_expressions_need_no_stack() {
    let source =
        format!("x = {}sum(y){}\nz = a{}\n", "(".repeat(20_000), ")".repeat(20_000), ".b()".repeat(20_000));
    let tree = Tree::from_iter([("main.py", File::new(source))]);
    assert!(matches!(verdict("py", &tree, "*", &["sum"]), Verdict::Forbidden(_)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_code_never_uses_a_name_that_it_lacks(language in 0..EXTENSIONS.len(), cuts: [(u16, u8); 2]) {
        let (extension, mut tree) = (EXTENSIONS[language], fixture(EXTENSIONS[language]));
        let mut bytes = tree.files[&main_file(extension)].bytes.to_vec();
        for (at, length) in cuts {
            let at = usize::from(at) % bytes.len();
            bytes.drain(at..bytes.len().min(at + usize::from(length % 16)));
        }
        tree.insert(main_file(extension), File::new(bytes));
        prop_assert!(!matches!(verdict(extension, &tree, "*", &["absent"]), Verdict::Forbidden(_)));
    }
}
