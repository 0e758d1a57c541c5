//! A folder or a zip of submissions, listed and read in the same way.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufReader};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::class::Error;
use crate::files::naming;
use crate::submission::{Archive, Collector, Stop};

const MAX_ENTRIES: usize = 500_000;
const MAX_METADATA_MEGABYTES: u64 = 256;

/// One entry of a listing.
#[derive(Clone, Debug)]
pub struct Item {
    /// From the top of the source.
    pub path: PathBuf,
    pub is_dir: bool,
}

impl Item {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

type Zip = Archive<BufReader<File>>;

pub enum Source {
    Folder { root: PathBuf, excluded: Vec<PathBuf> },
    Zip { zip: Mutex<Zip>, entries: BTreeMap<PathBuf, (usize, bool)>, strays: Vec<String> },
}

impl Source {
    /// `excluded` paths are neither listed nor read.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<Self, Error> {
        let usage = |error| Error::Usage(naming(path, error).to_string());
        let root = path.canonicalize().map_err(usage)?;
        if root.is_dir() {
            let excluded = excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
            return Ok(Self::Folder { root, excluded });
        }
        let zip = Archive::new(BufReader::new(File::open(&root).map_err(usage)?), path).map_err(stopped)?;
        if zip.size() > MAX_ENTRIES {
            let name = path.display();
            return Err(Error::Usage(format!(
                "{name} has too many files: the limit is {MAX_ENTRIES} entries"
            )));
        }
        let all_absolute = (0..zip.size()).all(|index| zip.is_absolute(index));
        let (mut entries, mut strays) = (BTreeMap::new(), Vec::new());
        for index in 0..zip.size() {
            let (path, is_dir) = zip.entry(index).map_err(stopped)?;
            if path.starts_with("..") || (zip.is_absolute(index) && !all_absolute) {
                strays.extend((!is_dir).then(|| path.display().to_string()));
            } else if !path.iter().any(is_bookkeeping) {
                entries.insert(path, (index, is_dir));
            }
        }
        Ok(Self::Zip { zip: zip.into(), entries, strays })
    }

    /// What lies directly in a folder, in order of name.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<Item>> {
        let mut names = BTreeMap::<OsString, bool>::new();
        match self {
            Self::Folder { root, excluded } => {
                let at = root.join(folder);
                for entry in at.read_dir().map_err(|error| naming(&at, error))? {
                    let entry = entry?;
                    if !is_bookkeeping(&entry.file_name()) && !excluded.contains(&entry.path()) {
                        names.insert(entry.file_name(), entry.path().is_dir());
                    }
                }
            }
            Self::Zip { entries, .. } => {
                for (below, (_, is_dir)) in within(entries, folder) {
                    let mut parts = below.iter();
                    if let Some(name) = parts.next() {
                        *names.entry(name.to_owned()).or_default() |= is_dir || parts.next().is_some();
                    }
                }
            }
        }
        Ok(names.into_iter().map(|(name, is_dir)| Item { path: folder.join(name), is_dir }).collect())
    }

    /// Adds a file, or a folder's contents, to a submission at `place`.
    pub fn copy(&self, path: &Path, place: &Path, to: &mut Collector) -> Result<(), Stop> {
        match self {
            Self::Folder { root, excluded } => {
                let path = root.join(path);
                if !path.is_symlink() {
                    return to.add_path(&path, place, excluded);
                }
                // Staff link whole submissions into place. No such link has reason to lead to our own folders.
                let overlaps = |real: &Path, ours: &PathBuf| real.starts_with(ours) || ours.starts_with(real);
                let is_whole = path.is_dir() || crate::submission::is_opened(&path);
                match path.canonicalize() {
                    Ok(real)
                        if is_whole && !excluded.iter().chain([root]).any(|ours| overlaps(&real, ours)) =>
                    {
                        to.add_path(&real, place, excluded)
                    }
                    _ => Err(Stop::Refused("the submission is a link, which was not followed".into())),
                }
            }
            Self::Zip { zip, entries, .. } => {
                let mut zip = locked(zip);
                let mut entries = within(entries, path);
                match entries.try_for_each(|(below, (index, _))| zip.copy(index, &place.join(below), to)) {
                    // The download is not of the student's making, so its damage is not their zero.
                    Err(Stop::Corrupt(cause)) => Err(io::Error::other(cause).into()),
                    copied => copied,
                }
            }
        }
    }

    /// The whole of one file that describes the download.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        match self {
            Self::Folder { root, .. } => {
                Ok(std::fs::read(root.join(path)).map_err(|error| naming(path, error))?)
            }
            Self::Zip { zip, entries, .. } => {
                let index = entries.get(path).ok_or_else(|| naming(path, io::ErrorKind::NotFound.into()))?.0;
                locked(zip).read(index, MAX_METADATA_MEGABYTES).map_err(stopped)
            }
        }
    }

    /// Entries that would lie outside the download.
    pub fn strays(&self) -> &[String] {
        match self {
            Self::Folder { .. } => &[],
            Self::Zip { strays, .. } => strays,
        }
    }
}

/// Whether a tool made an entry. Less is passed over than within a submission, since `anna.bak` may
/// be a student.
fn is_bookkeeping(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || name == "__MACOSX"
        || name == "__pycache__"
        || name == "Thumbs.db"
        || name == "desktop.ini"
}

/// The entries at or below `path`, each with its path from there.
fn within<'a>(
    entries: &'a BTreeMap<PathBuf, (usize, bool)>,
    path: &'a Path,
) -> impl Iterator<Item = (&'a Path, (usize, bool))> {
    let from_there = entries.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_there.map_while(move |(entry, about)| Some((entry.strip_prefix(path).ok()?, *about)))
}

fn locked(zip: &Mutex<Zip>) -> MutexGuard<'_, Zip> {
    zip.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stopped(stop: Stop) -> Error {
    match stop {
        Stop::Refused(cause) | Stop::Corrupt(cause) => Error::Usage(cause),
        Stop::System(error) => Error::System(error),
    }
}
