//! Finding a language's real program, and the directories that it needs.

use std::path::{Path, PathBuf};

/// A program that a language needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tool {
    /// Its names on PATH, best first.
    pub names: &'static [&'static str],
    /// Arguments that make it print its version.
    pub version_args: &'static [&'static str],
    /// Arguments that make it print its real program or its prefix. They are used only when what
    /// is on PATH is a version manager's shim, and may be empty.
    pub locate_args: &'static [&'static str],
    /// How to install it.
    pub install: &'static str,
}

/// A tool as found on this machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Toolchain {
    /// The absolute path to run. Its siblings, such as `java` for `javac`, are exposed too.
    pub program: PathBuf,
    /// What a job must be able to read to run it.
    pub exposed: Vec<PathBuf>,
}

impl Tool {
    /// Finds the tool, or takes the `chosen` one. The error says how to install it.
    pub fn find(&self, chosen: Option<&Path>) -> Result<Toolchain, String> {
        todo!("{chosen:?}")
    }

    /// The first line that it prints when asked for its version.
    pub fn version(&self, found: &Toolchain) -> Option<String> {
        todo!("{found:?}")
    }
}

impl Toolchain {
    /// The program, as the first word of a command.
    pub fn command(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    /// Text that changes when the toolchain does.
    pub fn identity(&self) -> String {
        todo!()
    }
}
