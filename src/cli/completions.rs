//! `runtests completions`.

use super::common::{Exit, Failure};
use crate::report::Destination;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<Exit, Failure> {
    // Into memory first, because clap_complete panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "runtests", &mut script);
    Destination::Stdout.write(&script)?;
    Ok(Exit::Success)
}
