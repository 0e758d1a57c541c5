//! Runs the examples in the README and under docs/.
//!
//! A fenced block whose info string has `file=PATH` is written to a scratch folder. In a `console`
//! block each `$ ` line is run there, and each other line must appear in what it printed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Dir, command, dir, finish, have, repository};

/// The toolchain that a page needs, by a word in its examples.
const NEEDS: &[(&str, &str)] = &[
    ("(language scheme", "racket"),
    ("racket", "racket"),
    ("definitions.ss", "racket"),
    ("language java)", "javac"),
    ("language javascript", "node"),
    ("language go", "go"),
    ("language haskell", "ghc"),
    ("language c", "g++"),
    ("pytest", "pytest"),
];

fn pages() -> Vec<PathBuf> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository("README.md")])
        .collect()
}

/// Each fenced block's info string and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let mut events = Parser::new(page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let texts = events
                .by_ref()
                .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None });
            blocks.push((info.to_string(), texts.collect()));
        }
    }
    blocks
}

fn run_session(page: &Path, session: &str, scratch: &Dir) -> usize {
    let binary = Path::new(env!("CARGO_BIN_EXE_runtests")).parent().unwrap();
    let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut printed, mut commands) = (String::new(), 0);
    for line in session.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            let mut shell = Command::new("sh");
            let ran = finish(
                shell
                    .args(["-c", command])
                    .env("PATH", &path)
                    .current_dir(scratch.path())
                    .stdin(Stdio::null()),
            );
            printed = ran.stdout + &ran.stderr;
            assert!(
                ran.code <= 1 || session.contains("error"),
                "{}: `{command}` failed:\n{printed}",
                page.display()
            );
            commands += 1;
        } else if line.trim() != "..." {
            assert!(
                words(&printed).contains(&words(line)),
                "{}: {line:?} is not in:\n{printed}",
                page.display()
            );
        }
    }
    commands
}

#[test]
fn every_example_runs() {
    let mut commands = 0;
    for page in pages() {
        let blocks = blocks(&std::fs::read_to_string(&page).unwrap());
        let mentions =
            |word: &str| blocks.iter().any(|(info, text)| info.contains(word) || text.contains(word));
        if !NEEDS.iter().all(|(word, program)| !mentions(word) || have(program)) {
            continue;
        }
        let scratch = dir(&[]);
        std::os::unix::fs::symlink(repository("schemes"), scratch.join("schemes")).unwrap();
        for (info, text) in &blocks {
            match info.split_once("file=") {
                Some((_, path)) => scratch.write(path.trim(), text),
                None if info == "console" => commands += run_session(&page, text, &scratch),
                None => {}
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let file = dest_url.split('#').next().unwrap();
                assert!(
                    file.contains("://") || page.with_file_name(file).exists(),
                    "{}: {dest_url}",
                    page.display()
                );
            }
        }
    }
}

/// Set `REDRAW` to write the picture again.
#[test]
fn the_picture_is_real_output() {
    if !have("python3") {
        return;
    }
    let mut run = command(&[&"schemes/python", &"schemes/python/variants/first-try", &"--color=always"]);
    let drawn = anstyle_svg::Term::new()
        .palette(anstyle_svg::WIN10_CONSOLE)
        .render_svg(&finish(run.current_dir(repository(""))).exits(1).stdout);
    let picture = repository("docs/output.svg");
    if std::env::var_os("REDRAW").is_some() {
        std::fs::write(&picture, &drawn).unwrap();
    }
    assert_eq!(std::fs::read_to_string(picture).unwrap(), drawn);
}
