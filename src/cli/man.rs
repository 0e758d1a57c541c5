//! `runtests man`.

use std::path::PathBuf;

use super::common::{Exit, Failure};
use crate::authoring::manual;
use crate::files;
use crate::report::Destination;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to write them. A directory for MANPATH, such as ~/.local/share/man, needs --sections
    #[arg(default_value = "man")]
    dir: PathBuf,
    /// Put the pages in man1/ and man5/ below DIR, where man looks for them
    #[arg(long)]
    sections: bool,
}

pub fn run(args: Args, command: clap::Command) -> Result<Exit, Failure> {
    let mut written = String::new();
    for (name, page) in manual::pages(command)? {
        let section = name.rsplit('.').next().filter(|_| args.sections);
        let dir = section.map_or_else(|| args.dir.clone(), |section| args.dir.join(format!("man{section}")));
        let path = dir.join(name);
        std::fs::create_dir_all(&dir)
            .and_then(|()| std::fs::write(&path, page))
            .map_err(|error| files::naming(&path, error))?;
        written += &format!("{}\n", path.display());
    }
    Destination::Stdout.write(written.as_bytes())?;
    Ok(Exit::Success)
}
