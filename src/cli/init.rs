//! `runtests init`.

use std::io::Write;
use std::path::PathBuf;

use super::common::{Context, Exit, Failure, print};
use crate::authoring::schemes::{self, Scheme};
use crate::report::shell_word;
use crate::sexp;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to make the assignment
    dir: PathBuf,
    /// Its language, by name or alias; or `custom`, for one that defines its own
    #[arg(short, long, value_name = "L")]
    language: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let scheme = Scheme::find(&args.language, context.registry).ok_or_else(|| {
        let names: Vec<_> = schemes::names().collect();
        let help = sexp::did_you_mean(&args.language, &names)
            .unwrap_or_else(|| format!("choose from {}", names.join(", ")));
        Failure::Usage(format!("there is no example for the language `{}`; {help}", args.language))
    })?;
    if let Some(path) = scheme.obstacle(&args.dir) {
        return Err(Failure::Usage(format!("{} already exists, so nothing was written", path.display())));
    }
    scheme.copy_to(&args.dir)?;
    let dir = args.dir.to_string_lossy();
    let dir = shell_word(&dir);
    print(context, |out| {
        let language =
            scheme.language().map(|language| format!(", with (language {language}) in in/options.ss"));
        writeln!(out, "made {dir}{}. Next:", language.unwrap_or_default())?;
        writeln!(out, "  runtests {dir}          # mark its solution")?;
        writeln!(out, "  runtests explain {dir}  # see each test's settings")?;
        writeln!(out, "  runtests verify {dir}   # check the suite")
    })?;
    Ok(Exit::Success)
}
