//! The results folder: whose it is, who may write to it, and writing that a crash cannot tear.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::Error;
use crate::files::{is_litter, naming};

/// Our own files. No student has this name, since hidden entries are never submissions.
const OWN: &str = ".runtests";
pub const MARKS: &str = "marks.csv";
pub const INDEX: &str = "index.html";
pub const HAND_MARKS: &str = "hand-marks.csv";

/// What a writer needs to itself.
#[derive(Clone, Debug)]
pub enum Access {
    /// Every student.
    Whole,
    /// A share of the students, by a name that two runs of the same share have in common.
    Share(String),
    /// No student's results, only `hand-marks.csv`.
    HandMarks,
}

/// A results folder.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

/// The right to write. Its locks are the kernel's, so they end with the process however it ends.
#[derive(Debug)]
pub struct Writer {
    /// Where files are written before they are renamed into place.
    scratch: PathBuf,
    serial: AtomicU64,
    _locks: Vec<File>,
}

impl Store {
    /// Where a model's replies are kept by default.
    pub fn replies(root: &Path) -> PathBuf {
        root.join(OWN).join("replies")
    }

    /// A folder that a class was marked into.
    pub fn open(root: &Path) -> Result<Self, Error> {
        root.metadata().map_err(|error| Error::Usage(naming(root, error).to_string()))?;
        match root.join(OWN).is_dir() {
            true => Ok(Self { root: root.to_owned() }),
            false => {
                Err(Error::Usage(format!("{} is not a results folder of `runtests class`", root.display())))
            }
        }
    }

    /// Makes the folder, unless it is ours already. One that holds anything else is refused.
    pub fn create(root: &Path) -> Result<Self, Error> {
        let store = Self { root: root.to_owned() };
        let is_foreign = |name: &str| name != HAND_MARKS && name != "lost+found" && !is_litter(name);
        let mut names = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        // Listed first: a run that starts beside this one makes our folder before any other entry.
        if let Some(name) = names.find(|name| is_foreign(&name.to_string_lossy()))
            && !store.own("").is_dir()
        {
            let (root, name) = (root.display(), name.display());
            let advice = "give --out a new or empty folder";
            return Err(Error::Usage(format!(
                "{root} is not a results folder, and is not empty (it has {name}): {advice}"
            )));
        }
        fs::create_dir_all(store.own("students")).map_err(|error| store.unwritable(error))?;
        Ok(store)
    }

    /// The folder, as the user named it.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// One of our own files.
    pub(super) fn own(&self, name: &str) -> PathBuf {
        self.root.join(OWN).join(name)
    }

    /// Whether names that differ only in letter case are one file here, as on a Windows drive.
    pub(super) fn ignores_case(&self) -> bool {
        self.root.join(OWN.to_uppercase()).exists()
    }

    /// Waits for any run that is in the way, first calling `waiting` if there is one.
    pub fn writer(&self, access: &Access, waiting: &dyn Fn()) -> Result<Writer, Error> {
        let lock =
            |name: &str, shared| self.lock(name, shared, waiting).map_err(|error| self.unwritable(error));
        let (name, locks) = match access {
            Access::Whole => ("whole", vec![lock("students", false)?]),
            Access::Share(name) => (name.as_str(), vec![lock("students", true)?, lock(name, false)?]),
            Access::HandMarks => ("hand", vec![lock("hand", false)?]),
        };
        let scratch = self.own("scratch").join(name);
        // Whatever is there was left by a run that was killed.
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir_all(&scratch).map_err(|error| self.unwritable(error))?;
        rustix::fs::access(&self.root, rustix::fs::Access::WRITE_OK)
            .map_err(|error| self.unwritable(error.into()))?;
        Ok(Writer { scratch, serial: AtomicU64::new(0), _locks: locks })
    }

    /// The brief lock on the files that describe the whole class, which shards take in turn.
    pub(super) fn lock_class_files(&self) -> io::Result<File> {
        self.lock("class", false, &|| ()).map_err(|error| naming(&self.root, error))
    }

    fn lock(&self, name: &str, shared: bool, waiting: &dyn Fn()) -> io::Result<File> {
        let path = self.own(&format!("{name}.lock"));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match if shared { file.try_lock_shared() } else { file.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                waiting();
                if shared { file.lock_shared()? } else { file.lock()? }
            }
            // Some cluster file systems have no locks. Files are still only ever replaced whole.
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => return Err(error),
            _ => {}
        }
        Ok(file)
    }

    fn unwritable(&self, error: io::Error) -> Error {
        use ErrorKind::{AlreadyExists, NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem};
        let message = format!("cannot write to {}: {error}", self.root.display());
        match error.kind() {
            AlreadyExists | NotADirectory | NotFound | PermissionDenied | ReadOnlyFilesystem => {
                Error::Usage(message)
            }
            kind => Error::System(io::Error::new(kind, message)),
        }
    }
}

impl Writer {
    /// Replaces a file whole, unless it already holds `bytes`. A power cut may still empty it, so
    /// this is for files that are checked when read and can be made again.
    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.replace(path, bytes, |_| Ok(()))
    }

    /// As [`Self::write`], for a file that could not be made again.
    pub(super) fn write_durably(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.replace(path, bytes, File::sync_all)
    }

    fn replace(&self, path: &Path, bytes: &[u8], flush: fn(&File) -> io::Result<()>) -> io::Result<()> {
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| old.len() == bytes.len() as u64)
            && fs::read(path).is_ok_and(|old| old == bytes)
        {
            return Ok(());
        }
        let serial = self.serial.fetch_add(1, Ordering::Relaxed);
        let draft = self.scratch.join(format!("{}-{serial}", std::process::id()));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(bytes)?;
            // A file system that has no modes refuses this, and loses nothing by it.
            let _ = old.map(|old| file.set_permissions(old.permissions()));
            flush(&file)?;
            drop(file);
            fs::rename(&draft, path)
        };
        write().map_err(|error| {
            let _ = fs::remove_file(&draft);
            io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
        })
    }
}

/// A file's bytes, or none if it does not exist.
pub fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| naming(path, error)),
    }
}
