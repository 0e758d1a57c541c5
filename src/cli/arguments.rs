//! Two ways of typing a command that clap cannot be told to accept.

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser, ValueEnum};

use super::Cli;

/// The arguments, as clap takes them.
pub fn tidied(mut args: Vec<OsString>) -> Vec<OsString> {
    spell_out_color(&mut args);
    put_command_first(&mut args);
    args
}

/// A bare `--color` means always. An optional value would swallow the path in `--color a1`.
fn spell_out_color(args: &mut [OsString]) {
    let is_when = |arg: &OsString| clap::ColorChoice::from_str(&arg.to_string_lossy(), false).is_ok();
    for at in 0..args.iter().take_while(|arg| *arg != "--").count() {
        if args[at] == "--color" && !args.get(at + 1).is_some_and(is_when) {
            args[at] = "--color=always".into();
        }
    }
}

/// In `-q verify a1`, clap would take `verify` for the assignment.
fn put_command_first(args: &mut [OsString]) {
    if !args.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-")) {
        return;
    }
    let commands = Cli::command();
    let is_command = |at: &usize| {
        commands.find_subcommand(&args[*at]).is_some()
            && Cli::try_parse_from(&args[..=*at]).is_ok_and(|cli| cli.mark.names_only(Path::new(&args[*at])))
    };
    if let Some(at) = (2..args.iter().take_while(|arg| *arg != "--").count()).find(is_command) {
        args[1..=at].rotate_right(1);
    }
}
