//! Where a report goes: standard output, or a file that is only ever replaced whole.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::files;

/// Where a report goes.
#[derive(Clone, Debug)]
pub enum Destination {
    /// Standard output.
    Stdout,
    /// A regular file, which may not exist yet.
    File(PathBuf),
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Stream(PathBuf),
}

impl Destination {
    /// The destination that `--output` names. It fails now if it could not be written later.
    pub fn new(output: Option<&Path>) -> io::Result<Self> {
        let Some(path) = output.filter(|path| *path != Path::new("-")) else { return Ok(Self::Stdout) };
        let check = || match path.metadata() {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found)
                if !found.is_file()
                    || path.starts_with("/dev/fd")
                    || path.parent() == Some("/dev".as_ref()) =>
            {
                Ok(Self::Stream(path.into()))
            }
            Ok(_) => {
                OpenOptions::new().append(true).open(path)?;
                let real = path.canonicalize()?;
                Ok(if beside(&real).is_ok() { Self::File(real) } else { Self::Stream(real) })
            }
            Err(_) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            Err(_) => beside(path).map(|_| Self::File(path.into())),
        };
        check().map_err(|error: io::Error| {
            io::Error::new(error.kind(), format!("cannot write {}: {}", path.display(), error.kind()))
        })
    }

    /// Writes the whole report. A reader that has gone away, as `head` does, is no failure.
    pub fn write(&self, report: &[u8]) -> io::Result<()> {
        self.stream(|out| out.write_all(report))
    }

    /// As [`Self::write`], for a report that is too large to hold.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let to = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            write(&mut out).and_then(|()| out.flush())
        };
        let written = match self {
            Self::Stdout => to(&mut io::stdout()),
            Self::Stream(path) => File::create(path)
                .and_then(|mut file| to(&mut file))
                .map_err(|error| files::naming(path, error)),
            Self::File(path) => replace(path, to).map_err(|error| files::naming(path, error)),
        };
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| *dir != Path::new("")).unwrap_or(Path::new("."));
    // The umask then gives it the mode of any other new file, not a temporary file's private one.
    tempfile::Builder::new().prefix(".runtests-").permissions(Permissions::from_mode(0o666)).tempfile_in(dir)
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = beside(path)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    write(&mut file)?;
    file.persist(path)?;
    Ok(())
}
