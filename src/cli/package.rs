//! `runtests package`.

use std::io::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use super::common::{Context, Exit, Failure, SuiteArgs};
use crate::authoring::package::{self, Gradescope};
use crate::report::{Destination, harmless_line};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment
    assignment: PathBuf,
    /// Who the package is for
    #[arg(long = "for", value_name = "WHOM")]
    target: Target,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For Gradescope: stop marking after this long, ahead of the platform's own limit
    #[arg(long, value_name = "SECONDS", default_value_t = 540, value_parser = clap::value_parser!(u32).range(1..))]
    deadline: u32,
    /// For Gradescope: the memory of each case whose test sets none
    #[arg(long, value_name = "MB", default_value = "512")]
    default_memory: NonZeroU32,
    /// For Gradescope: how many cases to run at once; the container must hold the memory of all
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// For Gradescope: a script that installs whatever else the course needs
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// For Gradescope: the runtests binary to put in the package [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Target {
    /// An autograder to upload: every test, and runtests itself
    Gradescope,
    /// The public tests, their answers and provided/
    Students,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let destination = Destination::new(Some(&args.out)).map_err(|error| Failure::Usage(error.to_string()))?;
    if let Some(missing) = args.setup.iter().chain(&args.binary).find(|path| !path.is_file()) {
        return Err(Failure::Usage(format!("{} is not a file", missing.display())));
    }
    let plan = args.suite.plan(&args.assignment, context)?;
    let tree = match args.target {
        Target::Students => package::for_students(&plan)?,
        Target::Gradescope => {
            let binary = args.binary.map_or_else(std::env::current_exe, Ok)?;
            package::for_gradescope(
                &plan,
                &Gradescope {
                    binary,
                    setup: args.setup,
                    deadline: args.deadline,
                    default_memory: args.default_memory.get(),
                    jobs: args.jobs.get(),
                },
            )?
        }
    };
    destination.write(&package::zip(&tree)?)?;
    if plan.assignment.verbosity > 0 {
        let mut said = format!("wrote {}\n", harmless_line(&args.out.to_string_lossy()));
        if plan.assignment.verbosity > 1 {
            said.extend(
                tree.files.keys().map(|path| format!("  {}\n", harmless_line(&path.to_string_lossy()))),
            );
        }
        // The package is written, whether or not anyone is listening.
        let _ = std::io::stderr().write_all(said.as_bytes());
    }
    Ok(Exit::Success)
}
