//! `runtests man`.

use super::common::{Exit, Failure};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _command: clap::Command) -> Result<Exit, Failure> {
    todo!()
}
