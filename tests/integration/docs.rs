//! Runs the examples in the README and under docs/.
//!
//! A fenced block whose info string has `file=PATH` is written to a scratch folder. In a `console`
//! block each `$ ` line is run there, and each other line must appear, in order, in what it printed.
//! `...` stands for lines left out. A command must exit with 0, or with 1 for lost marks.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::support::{Dir, command, dir, finish, have, repository};

/// The programs that each page's examples run, beyond a shell's usual tools.
const NEEDS: &[(&str, &[&str])] = &[
    ("README", &["python3"]),
    ("bittersuite", &["bash"]),
    ("c", &["gcc", "g++"]),
    ("checking-a-suite", &["python3"]),
    ("custom-languages", &["racket"]),
    ("forbid", &["python3"]),
    ("function-cases", &["python3"]),
    ("go", &["go"]),
    ("haskell", &["ghc"]),
    ("installing", &[]),
    ("java", &["javac", "/usr/share/java/junit4.jar"]),
    ("javascript", &["node"]),
    ("marking-a-class", &["python3"]),
    ("platforms", &["python3"]),
    ("program-tests", &["python3", "make", "cc"]),
    ("prose", &["python3"]),
    ("python", &["python3"]),
    ("racket", &["racket"]),
    ("reports", &[]),
    ("rust", &["rustc"]),
    ("unit-tests", &["python3", "pytest"]),
    ("writing-a-suite", &["python3"]),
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

fn run_session(page: &Path, session: &str, scratch: &Dir) {
    let binary = Path::new(env!("CARGO_BIN_EXE_runtests")).parent().unwrap();
    let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut printed, mut unread) = (String::new(), String::new());
    for line in session.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", &path);
            let ran = finish(shell.current_dir(scratch.path()).stdin(Stdio::null()));
            printed = ran.stdout;
            assert!(ran.code <= 1, "{}: `{command}` failed:\n{printed}", page.display());
            unread = words(&printed);
        } else if line.trim() != "..." {
            let Some((_, rest)) = unread.split_once(&words(line)) else {
                panic!("{}: {line:?} is not at its place in:\n{printed}", page.display());
            };
            unread = rest.into();
        }
    }
}

#[test]
fn every_example_runs() {
    for page in pages() {
        let blocks = blocks(&std::fs::read_to_string(&page).unwrap());
        let needs = NEEDS.iter().find(|(name, _)| page.file_stem().unwrap() == *name);
        let has_examples = blocks.iter().any(|(info, _)| info == "console");
        assert_eq!(needs.is_some(), has_examples, "{}: NEEDS lists the pages with examples", page.display());
        if !needs.is_some_and(|(_, needs)| needs.iter().all(|need| Path::new(need).is_file() || have(need))) {
            continue;
        }
        let scratch = dir(&[]);
        std::os::unix::fs::symlink(repository("schemes"), scratch.join("schemes")).unwrap();
        for (info, text) in &blocks {
            match info.split_once("file=") {
                Some((_, path)) => scratch.write(path.trim(), text),
                None if info == "console" => run_session(&page, text, &scratch),
                None => {}
            }
        }
    }
}

/// The anchor that GitHub gives each heading.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let mut events = Parser::new(&text);
    let mut anchors = Vec::new();
    while events.any(|event| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let mut anchor = String::new();
        for event in events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))) {
            if let Event::Text(text) | Event::Code(text) = event {
                anchor += &text.to_lowercase().replace(' ', "-");
            }
        }
        anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        anchors.push(anchor);
    }
    anchors
}

/// The file and the anchor, which may be empty, of each link into the repository.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let text = std::fs::read_to_string(page).unwrap();
    let link = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
            if !dest_url.contains("://") =>
        {
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            Some((if file.is_empty() { page.into() } else { page.with_file_name(file) }, anchor.into()))
        }
        _ => None,
    };
    Parser::new(&text).filter_map(link).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for (file, anchor) in links(&page) {
            if !file.exists() || !(anchor.is_empty() || anchors(&file).contains(&anchor)) {
                broken.push(format!("{}: {}#{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = repository("README.md");
    let listed = links(&readme);
    for page in pages().into_iter().filter(|page| *page != readme) {
        assert!(listed.iter().any(|(file, _)| *file == page), "{}", page.display());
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
