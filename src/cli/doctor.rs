//! `runtests doctor`.

use std::io::Write;

use termcolor::WriteColor;

use super::common::{Context, Exit, Failure};
use crate::authoring::doctor::{self, Health};
use crate::sandbox::{Confinement, Sandbox};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check only this language [default: all]
    language: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let known = |name: &str| {
        let unknown =
            || Failure::Usage(format!("there is no language {name:?}: `runtests languages` lists them"));
        context.registry.normalize(name).ok_or_else(unknown)
    };
    let only = args.language.as_deref().map(known).transpose()?;
    let sandbox = Sandbox::new(Confinement::On, Vec::new());
    let mut out = context.show.stdout();
    let mut exit = Exit::Success;
    let languages = doctor::languages(context.registry, &sandbox, only);
    for finding in doctor::protections(&sandbox).into_iter().chain(languages) {
        let (word, colour) = match finding.health {
            Health::Good => ("ok", termcolor::Color::Green),
            Health::Absent => ("absent", termcolor::Color::Yellow),
            Health::Broken => ("broken", termcolor::Color::Red),
        };
        if finding.health == Health::Broken {
            exit = Exit::Unmarked;
        }
        let detail = crate::report::harmless(&finding.detail).replace('\n', &format!("\n{:20}", ""));
        let written = (out.set_color(termcolor::ColorSpec::new().set_fg(Some(colour))))
            .and_then(|()| write!(out, "{word:8}"))
            .and_then(|()| out.reset())
            .and_then(|()| writeln!(out, "{:12}{detail}", finding.subject));
        // A closed pipe wants no more.
        if written.is_err() {
            break;
        }
    }
    Ok(exit)
}
