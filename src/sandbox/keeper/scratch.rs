//! The areas: laying files out, and putting them back as they were after each job.
//!
//! Most jobs write nothing, so inotify says whether there is anything to put back. That is far
//! cheaper than a new mount or a new copy for each job, and works without a mount namespace.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use walkdir::WalkDir;

use super::{SCRATCH_BYTES, SCRATCH_ENTRIES, disk};
use crate::sandbox::job::Area;
use crate::sandbox::protocol::{Change, Collected, Method};
use crate::sandbox::sys::{During, Pid};

/// Files are dated from the start of 2020, so that they are the same in every run.
const EPOCH: Duration = Duration::from_secs(1_577_836_800);

/// What tells that a file is still the one that we laid. A directory's is all zeros.
type Stamp = [i64; 7];

fn stamp(about: &Metadata) -> Stamp {
    if about.is_dir() {
        return Stamp::default();
    }
    let [inode, size, links] = [about.ino(), about.len(), about.nlink()].map(|number| number as i64);
    [inode, size, links, about.mode().into(), about.mtime(), about.ctime(), about.ctime_nsec()]
}

/// Space in use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    bytes: u64,
    entries: u64,
}

impl Usage {
    /// One file may reach the limit and be refused more, which a job can handle. This is past that.
    pub fn is_over(self) -> bool {
        self.bytes > SCRATCH_BYTES + (4 << 20) || self.entries > SCRATCH_ENTRIES
    }

    pub fn is_full(self) -> bool {
        self.bytes >= SCRATCH_BYTES - (4 << 20)
    }
}

pub struct Scratch {
    root: PathBuf,
    /// Whether the areas have a file system to themselves.
    own_mount: bool,
    /// What we laid, by full path.
    laid: BTreeMap<PathBuf, Stamp>,
    /// Mount points of exposed paths, which lie in the areas from the start.
    fixed: HashSet<PathBuf>,
    /// None if the user has run out of watches, and then every job is taken to have changed everything.
    watcher: Option<OwnedFd>,
    touched: bool,
    /// The names of files opened for writing, since writing through a mapping leaves a stamp as it
    /// was. None stands for all.
    opened: Option<HashSet<OsString>>,
    /// The space in use before the job.
    before: Usage,
}

impl Scratch {
    pub fn new(root: &Path, method: Method) -> io::Result<Self> {
        let mut scratch = Self {
            root: root.into(),
            own_mount: method == Method::Namespaces,
            laid: BTreeMap::new(),
            fixed: HashSet::new(),
            watcher: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok(),
            touched: false,
            opened: None,
            before: Usage::default(),
        };
        for area in scratch.areas() {
            scratch.fixed.extend(area.read_dir()?.flatten().map(|entry| entry.path()));
            scratch.watch(&area);
        }
        std::env::set_current_dir(root.join(Area::Work.name()))?;
        scratch.settle();
        Ok(scratch)
    }

    fn areas(&self) -> [PathBuf; 4] {
        Area::ALL.map(|area| self.root.join(area.name()))
    }

    fn watch(&mut self, dir: &Path) {
        let reads = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
        self.watcher
            .take_if(|watcher| inotify::add_watch(watcher, dir, WatchFlags::ALL_EVENTS - reads).is_err());
    }

    /// Takes the areas as they are now to be clean.
    fn settle(&mut self) {
        self.was_touched();
        self.touched = false;
        self.opened = self.watcher.is_some().then(HashSet::new);
        self.before = self.usage(&[]);
    }

    pub fn apply(&mut self, changes: &[Change]) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        for change in changes {
            let (Change::Remove(path) | Change::Dir(path) | Change::File { path, .. }) = change;
            let path = self.root.join(path);
            match self.make(change, path.clone()) {
                // An archive can hold a name that no file system can.
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput
                    ) => {}
                made => made.during(path.display())?,
            }
        }
        self.settle();
        Ok(())
    }

    fn make(&mut self, change: &Change, path: PathBuf) -> io::Result<()> {
        // An order's removals come first, so this also clears what a server may have made meanwhile.
        if self.laid.remove(&path).is_some() || !matches!(change, Change::Remove(_)) {
            disk::remove(&path)?;
        }
        match change {
            Change::Remove(_) => {}
            Change::Dir(_) => {
                fs::create_dir(&path)?;
                self.watch(&path);
                self.laid.insert(path, Stamp::default());
            }
            Change::File { bytes, executable, rank, .. } => {
                let mode = if *executable { 0o755 } else { 0o644 };
                let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&path)?;
                file.write_all(bytes)?;
                file.set_modified(SystemTime::UNIX_EPOCH + EPOCH + Duration::from_secs((*rank).into()))?;
                self.laid.insert(path, stamp(&file.metadata()?));
            }
        }
        Ok(())
    }

    /// Whether anything may have changed since the job began.
    pub fn was_touched(&mut self) -> bool {
        let Some(watcher) = &self.watcher else { return true };
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = inotify::Reader::new(watcher, &mut buffer);
        while let Ok(event) = events.next() {
            self.touched = true;
            let flood = self.opened.as_ref().is_some_and(|names| names.len() as u64 > SCRATCH_ENTRIES);
            if flood || event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                self.opened = None;
            } else if let (Some(opened), Some(name)) = (&mut self.opened, event.file_name())
                && event.events().contains(ReadFlags::CLOSE_WRITE)
            {
                opened.insert(OsStr::from_bytes(name.to_bytes()).into());
            }
        }
        self.touched
    }

    fn is_as_laid(&self, path: &Path, about: &Metadata) -> bool {
        self.laid.get(path) == Some(&stamp(about))
    }

    fn was_opened(&self, path: &Path) -> bool {
        self.opened.as_ref().is_none_or(|names| path.file_name().is_some_and(|name| names.contains(name)))
    }

    /// What the job has added, with any files that its `processes` hold open and have unlinked.
    pub fn written(&self, processes: &[Pid]) -> Usage {
        let now = self.usage(processes);
        Usage {
            bytes: now.bytes.saturating_sub(self.before.bytes),
            entries: now.entries.saturating_sub(self.before.entries),
        }
    }

    fn usage(&self, processes: &[Pid]) -> Usage {
        if let Some(Ok(about)) = self.own_mount.then(|| rustix::fs::statvfs(&self.root)) {
            return Usage {
                bytes: (about.f_blocks - about.f_bfree) * about.f_frsize,
                entries: about.f_files - about.f_ffree,
            };
        }
        let descriptors =
            processes.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten());
        let in_areas = |link: &PathBuf| link.read_link().is_ok_and(|file| file.starts_with(&self.root));
        let unlinked = descriptors.filter_map(|fd| Some(fd.ok()?.path()).filter(in_areas)?.metadata().ok());
        let named = self
            .areas()
            .into_iter()
            .flat_map(WalkDir::new)
            .filter_map(|entry| entry.ok()?.path().symlink_metadata().ok());
        let most = self.before.entries.max(self.laid.len() as u64) + 2 * SCRATCH_ENTRIES;
        let mut seen = HashSet::new();
        let mut usage = Usage::default();
        for about in unlinked.filter(|about| about.nlink() == 0).chain(named).take(most as usize) {
            usage.entries += 1;
            usage.bytes += if about.is_file() && seen.insert(about.ino()) { about.blocks() * 512 } else { 0 };
        }
        usage
    }

    /// Reads what a job was asked to leave. No link is followed out of its area.
    pub fn collect(&self, wanted: &[(Area, OsString)]) -> Vec<Collected> {
        let mut collected = Vec::new();
        // Sparse files and links can claim more than the job could have written.
        let mut room = self.before.bytes + 2 * SCRATCH_BYTES;
        for (area, name) in wanted {
            let area = self.root.join(area.name());
            let inside = |path: &Path| path.canonicalize().ok().filter(|real| real.starts_with(&area));
            let start = area.join(name);
            for entry in inside(&start).into_iter().flat_map(|_| WalkDir::new(&start)).flatten() {
                let path = entry.path();
                let named_itself = entry.depth() == 0 && !entry.file_type().is_dir();
                if !named_itself && path.symlink_metadata().is_ok_and(|about| self.is_as_laid(path, &about)) {
                    continue;
                }
                let Some(relative) = path.strip_prefix(&area).ok().filter(|path| *path != Path::new(""))
                else {
                    continue;
                };
                if entry.file_type().is_dir() {
                    collected.push(Collected { path: relative.into(), bytes: None, executable: false });
                } else if let Some((bytes, executable)) =
                    inside(path).and_then(|real| read_regular(&real, room).ok())
                {
                    room -= bytes.len() as u64;
                    collected.push(Collected {
                        path: relative.into(),
                        bytes: Some(bytes.into()),
                        executable,
                    });
                }
            }
        }
        collected
    }

    /// Empties the areas.
    pub fn wipe(&mut self) -> io::Result<()> {
        self.laid.clear();
        self.touched = true;
        self.restore().map(drop)
    }

    /// Removes all that the job made or changed, and lists what must be laid again.
    pub fn restore(&mut self) -> io::Result<Vec<OsString>> {
        if !self.touched && self.watcher.is_some() {
            return Ok(Vec::new());
        }
        let mut kept = BTreeMap::new();
        let mut pending = self.areas().to_vec();
        while let Some(dir) = pending.pop() {
            disk::open_up(&dir)?;
            // It may be a new directory under an old name.
            self.watch(&dir);
            for entry in dir.read_dir()? {
                let (path, about) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
                if self.is_as_laid(&path, &about) && (about.is_dir() || !self.was_opened(&path)) {
                    pending.extend(about.is_dir().then(|| path.clone()));
                    kept.extend(self.laid.remove_entry(&path));
                } else if !self.fixed.contains(&path) {
                    disk::remove(&path)?;
                }
            }
        }
        let lost = std::mem::replace(&mut self.laid, kept).into_keys();
        let lost = lost.filter_map(|path| Some(path.strip_prefix(&self.root).ok()?.into())).collect();
        self.settle();
        Ok(lost)
    }
}

/// The content of a regular file of at most `room` bytes, and whether it may be run.
fn read_regular(path: &Path, room: u64) -> io::Result<(Vec<u8>, bool)> {
    let about = path.symlink_metadata()?;
    if !about.is_file() || about.len() > room {
        return Err(io::ErrorKind::InvalidData.into());
    }
    if about.mode() & 0o400 == 0 {
        fs::set_permissions(path, Permissions::from_mode(0o644))?;
    }
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    let mut bytes = Vec::with_capacity(about.len() as usize);
    file.take(about.len()).read_to_end(&mut bytes)?;
    Ok((bytes, about.mode() & 0o111 != 0))
}
