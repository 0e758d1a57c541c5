//! Under Landlock, lets the cell's own [`Area::Tmp`] stand in for /tmp and /dev/shm.
//!
//! The C library ignores TMPDIR for `tmpfile`, semaphores and shared memory, so a correct program
//! that uses them would fail. They only open files for reading and writing, link them and unlink
//! them, so only those calls are served. Serving every call that takes a path would slow each
//! program, and let a signal interrupt calls that programs expect never to be interrupted.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, Mode, OFlags};

use super::TMP_NAMES;
use crate::sandbox::job::Area;

/// An entry of the cell's area, or the area itself.
pub struct StandIn(PathBuf);

impl StandIn {
    /// What stands in for `path`. It is never more than one name deep, so no link is on the way.
    pub fn of(path: &Path, root: &Path) -> Option<Self> {
        let rest = TMP_NAMES.iter().find_map(|name| path.strip_prefix(name).ok())?;
        (rest.file_name().unwrap_or_default() == rest).then(|| Self(root.join(Area::Tmp.name()).join(rest)))
    }

    pub fn open(&self, flags: OFlags, mode: u32) -> io::Result<OwnedFd> {
        let flags = (flags - OFlags::PATH) | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Ok(fs::open(&self.0, flags, Mode::from_raw_mode(mode & 0o777))?)
    }

    pub fn link(&self, new: &Self) -> io::Result<()> {
        Ok(fs::linkat(fs::CWD, &self.0, fs::CWD, &new.0, AtFlags::empty())?)
    }

    pub fn unlink(&self) -> io::Result<()> {
        Ok(fs::unlink(&self.0)?)
    }
}
