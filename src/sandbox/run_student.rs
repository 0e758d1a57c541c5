//! `run-student CMD...`: runs a command from a staff program, with that program's descriptors,
//! files and process out of its reach.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::confine::{landlock, namespaces, seccomp};
use super::entry::RUN_STUDENT;
use super::job::Area;
use super::protocol::{Method, Setup};
use super::sys::{self, During};

/// The file beside the link that says how the cell is confined.
const SETUP: &str = "setup";

/// Puts `run-student` in `bin`.
pub fn install(setup: &Setup, bin: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(&setup.program, bin.join(RUN_STUDENT))?;
    std::fs::write(bin.join(SETUP), postcard::to_stdvec(setup).map_err(io::Error::other)?)
}

/// Returns only on failure, with the code that a shell or `env` would give.
pub fn main() -> i32 {
    let Err(error) = run();
    eprintln!("{RUN_STUDENT}: {error}");
    127
}

fn run() -> io::Result<Infallible> {
    let mut words = std::env::args_os().skip(1);
    let program = words.next().ok_or_else(|| io::Error::other("usage: run-student COMMAND [ARGUMENT...]"))?;
    let link = Path::new(OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()));
    let setup: Setup =
        postcard::from_bytes(&std::fs::read(link.with_file_name(SETUP))?).map_err(io::Error::other)?;
    // SAFETY: this runs before `main`, and nothing so far has kept a descriptor.
    unsafe { sys::close_inherited() }?;
    match setup.method {
        // SAFETY: before `main` there is one thread.
        Method::Namespaces => unsafe { namespaces::nest() }?,
        Method::Landlock(version) => {
            let rules = landlock::rules(
                version,
                &setup.view,
                &link.with_file_name(".."),
                &[Area::Work, Area::Tmp, Area::Kit],
            )?;
            landlock::restrict(rules.as_fd())?;
        }
        Method::Unconfined => {}
    }
    if setup.method != Method::Unconfined {
        seccomp::apply_to_student()?;
    }
    Err(Command::new(&program).args(words).exec()).during(program.display())
}
