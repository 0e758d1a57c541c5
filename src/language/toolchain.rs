//! Finding a language's real program, and the directories that it needs.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::{Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::files;
use crate::sandbox::{Job, SYSTEM_PATH, is_system_path};

/// How long a toolchain may take to say where or what it is.
const PROBE_TIME: Duration = Duration::from_secs(30);

/// What is exposed of a prefix. The prefix itself may be a home or a course's whole directory.
const PREFIX_PARTS: &[&str] =
    &["bin", "lib", "lib64", "libexec", "include", "share/racket", "etc/racket", "pyvenv.cfg"];

/// Entries that mark a prefix as wholly a conda environment's, a JDK's, Go's or Racket's.
const OWN_PREFIX_SIGNS: &[&str] = &["conda-meta", "release", "VERSION", "collects"];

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
    /// Whatever program a suite names.
    pub const ANY: Self = Self { names: &[], version_args: &[], locate_args: &[], install: "" };

    /// Finds the tool, or takes the `chosen` one. The error says how to install it.
    pub fn find(&self, chosen: Option<&Path>) -> Result<Toolchain, String> {
        let found = match chosen {
            Some(path) => which::which(path)
                .map_err(|_| format!("{} is not installed, or is not a program", path.display()))?,
            None => (self.names.iter().find_map(|name| which::which(name).ok()))
                .ok_or_else(|| format!("{} is not installed: {}", self.names.join(" or "), self.install))?,
        };
        let found = std::path::absolute(found).map_err(|error| error.to_string())?;
        Ok(Toolchain::at(if is_shim(&found) { self.behind_shim(&found).unwrap_or(found) } else { found }))
    }

    /// The first line that it prints when asked for its version.
    pub fn version(&self, found: &Toolchain) -> Option<String> {
        probe(&found.program, self.version_args)
    }

    fn behind_shim(&self, shim: &Path) -> Option<PathBuf> {
        pyenv_program(shim).or_else(|| {
            let told = PathBuf::from(probe(shim, Some(self.locate_args).filter(|args| !args.is_empty())?)?);
            let program = if told.is_dir() { told.join("bin").join(shim.file_name()?) } else { told };
            program.is_file().then_some(program)
        })
    }
}

/// Whether a program only chooses another, by settings in a home that a cell does not have.
fn is_shim(program: &Path) -> bool {
    let real = program.canonicalize().unwrap_or_default();
    let named = |path: &Path, names: &[&str]| {
        path.file_name().is_some_and(|name| names.iter().any(|known| name == *known))
    };
    let identity = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
    program.parent().is_some_and(|dir| named(dir, &["shims"]))
        || named(&real, &["rustup", "volta-shim", "mise", "snap"])
        || identity(&program.with_file_name("rustup")) == identity(program)
}

/// What a pyenv shim would run. Asking it takes longer than marking a hundred tests.
fn pyenv_program(shim: &Path) -> Option<PathBuf> {
    let root = shim.parent()?.parent()?;
    let local = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().find_map(|dir| std::fs::read_to_string(dir.join(".python-version")).ok())
    };
    let chosen = std::env::var("PYENV_VERSION").ok().filter(|version| !version.is_empty());
    let chosen = chosen.or_else(local).or_else(|| std::fs::read_to_string(root.join("version")).ok())?;
    let version = chosen.split([':', ' ', '\r', '\n']).next()?;
    Some(root.join("versions").join(version).join("bin").join(shim.file_name()?))
        .filter(|program| program.is_file())
}

/// The first line that a trusted program prints.
fn probe(program: &Path, args: &[&str]) -> Option<String> {
    // A file, unlike a pipe, cannot fill while we wait.
    let mut printed = tempfile::tempfile().ok()?;
    let mut command = Command::new(program);
    command
        .args(args)
        .stdin(Stdio::null())
        .stdout(printed.try_clone().ok()?)
        .stderr(printed.try_clone().ok()?);
    let mut child = command.spawn().ok()?;
    let Ok(Some(status)) = child.wait_timeout(PROBE_TIME) else {
        _ = child.kill();
        _ = child.wait();
        return None;
    };
    let mut bytes = Vec::new();
    printed.rewind().and_then(|()| printed.read_to_end(&mut bytes)).ok()?;
    Some(files::decode(&bytes).lines().next()?.trim().to_owned()).filter(|_| status.success())
}

impl Toolchain {
    /// The toolchain whose real program, or a link to it, is `program`.
    pub fn at(program: PathBuf) -> Self {
        let mut exposed = BTreeSet::new();
        let real = program.canonicalize().unwrap_or_else(|_| program.clone());
        let base = virtualenv_base(&program).map(|bin| bin.join("python3"));
        for path in [Some(&program), Some(&real), base.as_ref()]
            .into_iter()
            .flatten()
            .filter(|path| !is_system_path(path))
        {
            exposed.insert(path.clone());
            let Some(prefix) = path.parent().filter(|dir| dir.ends_with("bin")).and_then(Path::parent) else {
                continue;
            };
            if OWN_PREFIX_SIGNS.iter().any(|sign| prefix.join(sign).exists())
                && std::env::home_dir().as_deref() != Some(prefix)
            {
                exposed.insert(prefix.to_owned());
            } else {
                exposed
                    .extend(PREFIX_PARTS.iter().map(|part| prefix.join(part)).filter(|part| part.exists()));
            }
        }
        Self { program, exposed: exposed.into_iter().collect() }
    }

    /// The program, as the first word of a command.
    pub fn command(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    /// Lets a job run the program and its siblings by name, unless the job sets its own PATH.
    pub fn lend_to(&self, job: &mut Job) {
        job.exposed.extend(self.exposed.iter().cloned());
        job.env.insert(
            0,
            ("PATH".into(), format!("{}:{SYSTEM_PATH}", self.program.with_file_name("").display())),
        );
    }

    /// Text that changes when the toolchain does, or a package is added to it or removed.
    pub fn identity(&self) -> String {
        let real = self.program.canonicalize().unwrap_or_else(|_| self.program.clone());
        let mut watched = vec![real.clone()];
        let prefixes = [&self.program, &real].into_iter().filter_map(|program| program.parent()?.parent());
        if real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python")) {
            for lib in prefixes.flat_map(|prefix| [prefix.join("lib"), prefix.join("local/lib")]) {
                let pythons = lib.read_dir().into_iter().flatten().flatten();
                let pythons =
                    pythons.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"python"));
                watched.extend(pythons.flat_map(|entry| {
                    ["site-packages", "dist-packages"].map(|name| entry.path().join(name))
                }));
            }
            watched.sort();
        }
        let mut identity = self.command();
        for (path, about) in watched.iter().filter_map(|path| Some((path, path.metadata().ok()?))) {
            _ = write!(
                identity,
                "\n{} {} {}.{}",
                path.display(),
                about.len(),
                about.mtime(),
                about.mtime_nsec()
            );
        }
        identity
    }
}

/// The directory of the Python that a virtualenv was made from.
fn virtualenv_base(program: &Path) -> Option<PathBuf> {
    let config = std::fs::read_to_string(program.parent()?.parent()?.join("pyvenv.cfg")).ok()?;
    let mut settings = config.lines().filter_map(|line| line.split_once('='));
    settings.find(|(name, _)| name.trim() == "home").map(|(_, home)| home.trim().into())
}
