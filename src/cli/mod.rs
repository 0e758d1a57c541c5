//! The command line: arguments in, exit code out, and a file for each command.

mod answers;
mod arguments;
mod class;
mod common;
mod completions;
mod doctor;
mod explain;
mod init;
mod languages;
mod man;
mod mark;
mod package;
mod report;
mod review;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::language::Registry;
use common::{Context, Exit, Failure, ShowArgs};

/// Mark programming assignments, with student code confined
#[derive(Debug, Parser)]
#[command(name = "runtests", version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    mark: mark::Args,
    #[command(flatten)]
    show: ShowArgs,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Mark a class; run it again to resume or regrade
    Class(class::Args),
    /// Render saved results, running nothing
    Report(report::Args),
    /// Hand-mark what was deferred
    Review(review::Args),
    /// Check a suite against its solution and variants
    Verify(verify::Args),
    /// Write answers/ from solution/
    Answers(answers::Args),
    /// Show each test's settings, and the line that set each
    Explain(explain::Args),
    /// Make a working assignment to start from
    Init(init::Args),
    /// Make a zip for Gradescope or for students
    Package(package::Args),
    /// List the languages and their toolchains
    Languages(languages::Args),
    /// Check the sandbox and each language on this machine
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Write the man pages
    Man(man::Args),
}

/// Runs the command line with the built-in languages.
pub fn main() -> ExitCode {
    main_with(&crate::language::builtin())
}

/// Runs the command line with the languages of `registry`.
pub fn main_with(registry: &Registry) -> ExitCode {
    let cli = Cli::parse_from(arguments::tidied(std::env::args_os().collect()));
    let context = &Context { registry, show: &cli.show };
    let outcome = match cli.command {
        None => mark::run(cli.mark, context),
        Some(Command::Class(args)) => class::run(args, context),
        Some(Command::Report(args)) => report::run(args, context),
        Some(Command::Review(args)) => review::run(args, context),
        Some(Command::Verify(args)) => verify::run(args, context),
        Some(Command::Answers(args)) => answers::run(args, context),
        Some(Command::Explain(args)) => explain::run(args, context),
        Some(Command::Init(args)) => init::run(args, context),
        Some(Command::Package(args)) => package::run(args, context),
        Some(Command::Languages(args)) => languages::run(args, context),
        Some(Command::Doctor(args)) => doctor::run(args, context),
        Some(Command::Completions(args)) => completions::run(args, Cli::command()),
        Some(Command::Man(args)) => man::run(args, Cli::command()),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| complain(failure, &cli.show)) as u8)
}

fn complain(failure: Failure, show: &ShowArgs) -> Exit {
    let mut stderr = termcolor::BufferedStandardStream::stderr(show.color_for(&std::io::stderr()));
    // If stderr is closed there is no one to tell, and the exit code still says what happened.
    let (exit, _written) = match failure {
        Failure::Suite(problems) => (Exit::Usage, crate::sexp::print_problems(&problems, &mut stderr)),
        Failure::Usage(message) => (Exit::Usage, crate::report::print_error(&message, &mut stderr)),
        Failure::System(message) => (Exit::Unmarked, crate::report::print_error(&message, &mut stderr)),
    };
    exit
}
