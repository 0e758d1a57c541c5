//! The Racket toolchain, and our drivers compiled for it.

use crate::files::{File, Tree};
use crate::language::cache::Recipe;
use crate::language::{Run, Stop, Tool};
use crate::sandbox::{Job, Outcome, Start};
use crate::value::{Value, wire};

pub const RACKET: Tool = Tool {
    names: &["racket"],
    version_args: &["--version"],
    locate_args: &[
        "-n",
        "-l",
        "racket/base",
        "-e",
        "(display (find-executable-path (find-system-path 'exec-file)))",
    ],
    install: "install Racket, for instance with `apt install racket`",
};

/// A driver's file: its name and its text.
pub type Source = (&'static str, &'static str);

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("driver/", $name)))),*] };
}

/// What any fork server needs.
pub const SERVER: [Source; 2] = sources!["wire.rkt", "server.rkt"];

/// The rest of the built-in languages' driver, each file after those that it requires.
pub const DRIVER: [Source; 10] = sources![
    "source.rkt",
    "guard.rkt",
    "print.rkt",
    "declare.rkt",
    "load.rkt",
    "scope.rkt",
    "script.rkt",
    "call.rkt",
    "main.rkt",
    "universe.rkt"
];

/// A job that calls `main` in the `main.rkt` of `sources`, whose folders are collections.
pub fn job(run: &mut Run, sources: &[Source], arguments: Vec<String>) -> Result<Job, Stop> {
    let toolchain = run.toolchain(&RACKET)?;
    let sources = [&SERVER, sources].concat();
    let mut build = vec![toolchain.command()];
    build.extend(["-S", ".", "-u", "build.rkt"].map(String::from));
    build.extend(sources.iter().map(|(name, _)| name.to_string()));
    let sources: Tree = sources
        .into_iter()
        .chain(sources!["build.rkt"])
        .map(|(name, text)| (name, File::new(text)))
        .collect();
    let recipe = Recipe {
        name: "racket-driver",
        toolchain: &toolchain,
        sources,
        env: Vec::new(),
        commands: vec![build],
    };
    let driver = recipe.get(run)?;

    let mut command = vec![toolchain.command()];
    command.extend(["-S", &driver.dir(), "-t", &driver.path("main.rkt"), "-m", "--"].map(String::from));
    command.extend(arguments);
    let mut job = run.bare_job(Start::Exec(command), Some(&toolchain));
    driver.attach(&mut job);
    job.lasting = true;
    Ok(job)
}

/// What a reply starts with, so that nothing else written to its channel can pass for it.
#[derive(Debug)]
pub struct Token(pub Value);

impl Token {
    pub fn new() -> Result<Self, Stop> {
        crate::language::token().map(|token| Self(token.into()))
    }

    /// Takes the token off the front of the reply. A reply without it is emptied.
    pub fn strip(&self, outcome: &mut Outcome) {
        let token = wire::encode([&self.0]);
        let length = if outcome.result.starts_with(&token) { token.len() } else { outcome.result.len() };
        outcome.result.drain(..length);
    }
}

pub fn symbol(name: &str) -> Value {
    Value::Symbol(name.into())
}

/// The test's `seed`, in the range that `random-seed` takes.
pub fn seed(run: &Run) -> Value {
    Value::Int((run.settings().seed % (1 << 31)) as i64)
}
