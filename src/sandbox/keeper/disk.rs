//! A cell's directory on the machine's own disk, and removing whatever a job made of it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::sandbox::confine::user::FIRST_CELL_USER;
use crate::sandbox::sys::During;

const PREFIX: &str = "runtests-cell-";

/// A directory that is locked while its keeper lives, and removed when it is dropped.
pub struct CellDir {
    path: PathBuf,
    _lock: File,
}

impl CellDir {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let parent = parent.canonicalize().during(parent.display())?;
        remove_abandoned(&parent);
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(&parent)?;
        let lock = File::open(made.path())?;
        // Where locks do not work, no one takes the directory for abandoned either.
        _ = lock.lock();
        Ok(Self { path: made.keep(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for CellDir {
    fn drop(&mut self) {
        _ = remove(&self.path);
    }
}

/// Removes the directories of keepers that were themselves killed.
fn remove_abandoned(parent: &Path) {
    let own = rustix::process::geteuid();
    // Root's cells belong to users above any real account's.
    let ours = |owner: u32| owner == own.as_raw() || (own.is_root() && owner >= FIRST_CELL_USER);
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        // A directory is locked before it is furnished, so one with `bin` and no lock is abandoned.
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|about| about.is_dir() && ours(about.uid()))
            && path.join("bin").exists()
            && let Ok(dir) = File::open(&path)
            && dir.try_lock().is_ok()
        {
            _ = remove(&path);
        }
    }
}

/// Removes a file or a whole directory, whatever its modes and however deep it is.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => return Ok(()),
        Ok(about) if !about.is_dir() => return fs::remove_file(path),
        Ok(_) => {}
    }
    // A chain of directories can be longer than any path, so deep ones are moved up to be removed.
    const DEEPEST: usize = 8;
    let mut pending = vec![(path.to_owned(), 0)];
    let mut emptied = Vec::new();
    while let Some((mut dir, mut depth)) = pending.pop() {
        open_up(&dir)?;
        if depth > DEEPEST {
            let moved = tempfile::tempdir_in(path)?.keep();
            fs::rename(&dir, &moved)?;
            (dir, depth) = (moved, 1);
        }
        for entry in dir.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                pending.push((entry.path(), depth + 1))
            } else {
                fs::remove_file(entry.path())?
            }
        }
        emptied.push(dir);
    }
    emptied.iter().rev().try_for_each(fs::remove_dir)
}

/// Gives a directory back the mode that it was made with.
pub fn open_up(dir: &Path) -> io::Result<()> {
    if dir.symlink_metadata()?.mode() & 0o7777 == 0o755 {
        return Ok(());
    }
    fs::set_permissions(dir, Permissions::from_mode(0o755))
}
