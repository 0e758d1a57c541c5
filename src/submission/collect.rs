//! Gathering a submission's files into memory, within limits.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::archive::{Archive, archive_stem, is_opened, is_zip, unpack};
use super::names::{attempt_number, brief, common_folder, fold};
use super::{Submission, scripts};
use crate::files::{File, Tree, is_litter, naming};

const MAX_MEGABYTES: u64 = 128;
const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 40;
const MAX_NESTED_ZIPS: usize = 4;
/// Linux's limit for one name, and room for our prefix within its limit for a path.
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 2048;
const MAX_NOTES: usize = 20;

/// Why a submission could not be read.
#[derive(Debug)]
pub enum Stop {
    /// It is past a limit, or of a kind that is not read.
    Refused(String),
    /// An archive is damaged.
    Corrupt(String),
    /// The machine failed.
    System(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

/// Whether a path is, or lies in, something that a student's tools left behind.
fn is_left_out(path: &Path) -> bool {
    path.components().any(|part| {
        let Component::Normal(name) = part else { return false };
        is_litter(&name.to_string_lossy()) || name == "venv"
    })
}

/// A submission being read.
#[derive(Debug, Default)]
pub struct Collector {
    tree: Tree,
    links: BTreeMap<PathBuf, PathBuf>,
    uploads: BTreeMap<PathBuf, u64>,
    notes: Vec<String>,
    bytes: u64,
    entries: usize,
}

impl Collector {
    /// The submission that `fill` adds, with its zips opened and its wrapping folders removed.
    pub fn gather(name: &str, fill: impl FnOnce(&mut Self) -> Result<(), Stop>) -> io::Result<Submission> {
        let mut collector = Self::default();
        let submission = match fill(&mut collector).and_then(|()| collector.open_zips()) {
            Ok(()) => collector.finish(),
            Err(Stop::Refused(cause) | Stop::Corrupt(cause)) => {
                Submission { notes: vec![cause.clone()], refusal: Some(cause), ..Submission::default() }
            }
            Err(Stop::System(error)) => return Err(error),
        };
        Ok(Submission { name: name.to_owned(), ..submission })
    }

    /// Adds a remark for the report.
    pub fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note);
        }
    }

    /// Says when the file at `place` was uploaded.
    pub fn uploaded(&mut self, place: &Path, order: u64) {
        self.uploads.insert(place.to_owned(), order);
    }

    /// Adds a file or a folder's contents at `place`, following no link, not even `source`.
    pub fn add_path(&mut self, source: &Path, place: &Path, excluded: &[PathBuf]) -> Result<(), Stop> {
        let excluded: Vec<_> = excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let walk = walkdir::WalkDir::new(source).follow_root_links(false).sort_by_file_name().into_iter();
        let wanted = walk.filter_entry(|entry| {
            let unwanted = || {
                is_left_out(entry.file_name().as_ref()) || excluded.iter().any(|path| path == entry.path())
            };
            entry.depth() == 0 || !unwanted()
        });
        for entry in wanted {
            let entry = entry.map_err(io::Error::from)?;
            let (path, kind) = (entry.path(), entry.file_type());
            let Some(at) = self.admit(&place.join(entry.relative_path()))? else { continue };
            if kind.is_dir() {
                self.add_dir(at);
            } else if kind.is_symlink() {
                let target = path.read_link().map_err(|error| naming(path, error))?;
                let up: PathBuf = (1..entry.depth()).map(|_| "..").collect();
                let inside = target.strip_prefix(source).map(|inside| up.join(inside));
                self.add_link(at, inside.unwrap_or(target));
            } else if kind.is_file() {
                self.add_from_disk(path, at, entry.depth() == 0)?;
            }
        }
        Ok(())
    }

    fn add_from_disk(&mut self, path: &Path, place: PathBuf, named: bool) -> Result<(), Stop> {
        // A student who still owns the folder could swap the file for a link or a pipe as we walk.
        let mut options = std::fs::File::options();
        let file = options.read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path);
        let mut file = file.map_err(|error| naming(path, error))?;
        let metadata = file.metadata()?;
        if named && is_zip(&place) && metadata.len() > MAX_MEGABYTES << 19 {
            // Most of a large zip may be litter, which costs nothing if it is never read.
            return Archive::new(BufReader::new(file), &place)?.copy_all(&place.with_extension(""), self);
        }
        let bytes = self.read(&mut file, metadata.len(), |error| naming(path, error).into())?;
        self.add_file(place, bytes, metadata.permissions().mode());
        Ok(())
    }

    /// Counts an entry against the limits, and gives its tidied path if it is to be kept.
    pub(super) fn admit(&mut self, path: &Path) -> Result<Option<PathBuf>, Stop> {
        if path.components().any(|part| !matches!(part, Component::Normal(_))) {
            self.note(format!("left out {}, which points outside the submission", brief(path)));
            return Ok(None);
        }
        if is_left_out(path) || path.as_os_str().is_empty() {
            return Ok(None);
        }
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(past_limit(format!("has too many files: the limit is {MAX_ENTRIES} entries")));
        }
        if path.iter().count() > MAX_DEPTH {
            return Err(past_limit(format!("is nested too deep: the limit is {MAX_DEPTH} folders")));
        }
        // macOS stores an accent apart from its letter, where code and suites join them.
        let path =
            path.to_str().map_or_else(|| path.to_owned(), |text| text.nfc().collect::<String>().into());
        let bytes = path.as_os_str().as_encoded_bytes();
        if bytes.len() > MAX_PATH_BYTES
            || bytes.contains(&0)
            || path.iter().any(|name| name.len() > MAX_NAME_BYTES)
        {
            self.note(format!("left out {}, which cannot be a file's name", brief(&path)));
            return Ok(None);
        }
        Ok(Some(path.components().collect()))
    }

    /// Reads a file within the size limit. An archive may lie about `size`.
    pub(super) fn read(
        &mut self,
        from: &mut dyn Read,
        size: u64,
        failed: impl FnOnce(io::Error) -> Stop,
    ) -> Result<Vec<u8>, Stop> {
        let room = (MAX_MEGABYTES << 20).saturating_sub(self.bytes);
        let mut bytes = Vec::new();
        if size <= room {
            bytes.reserve_exact(size as usize + 1);
            from.take(room + 1).read_to_end(&mut bytes).map_err(failed)?;
            self.bytes += bytes.len() as u64;
        }
        if size.max(bytes.len() as u64) > room {
            return Err(too_large());
        }
        Ok(bytes)
    }

    /// Lets `fill` read a stream within the size limit. What it passes over must be unpacked, and counts.
    pub(super) fn read_stream(
        &mut self,
        stream: impl Read,
        fill: impl FnOnce(&mut dyn Read, &mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut stream = stream.take((MAX_MEGABYTES << 20).saturating_sub(self.bytes));
        let outcome = fill(&mut stream, self);
        self.bytes = self.bytes.max((MAX_MEGABYTES << 20) - stream.limit());
        if stream.limit() == 0 { Err(too_large()) } else { outcome }
    }

    pub(super) fn add_file(&mut self, place: PathBuf, mut bytes: Vec<u8>, mode: u32) {
        if let Some(mended) = scripts::mended(&place, &bytes) {
            self.note(format!("read {} with Unix line ends", brief(&place)));
            bytes = mended;
        }
        // Windows and upload forms lose the mode, so a script is known by its first line.
        let executable = mode & 0o111 != 0 || bytes.starts_with(b"#!");
        self.tree.insert(place, File { bytes: bytes.into(), executable });
    }

    pub(super) fn add_dir(&mut self, place: PathBuf) {
        self.tree.dirs.insert(place);
    }

    pub(super) fn add_link(&mut self, place: PathBuf, target: PathBuf) {
        self.links.insert(place, target);
    }

    /// A zip that is all there is gives way to its contents. Any other is opened into a folder of
    /// its name and also kept, since it may be data for the code beside it.
    fn open_zips(&mut self) -> Result<(), Stop> {
        let mut opened = BTreeSet::new();
        for depth in 0.. {
            let zips = self.tree.files.iter().filter(|(path, _)| is_opened(path) && !opened.contains(*path));
            let zips: Vec<_> = zips.map(|(path, file)| (path.clone(), file.bytes.clone())).collect();
            let alone = self.tree.files.len() == 1;
            if zips.is_empty() {
                break;
            } else if depth == MAX_NESTED_ZIPS {
                let limit = format!("has zips nested too deep: the limit is {MAX_NESTED_ZIPS}");
                if alone {
                    return Err(past_limit(limit));
                }
                self.note(format!("the submission {limit}"));
                break;
            }
            if depth == 0 && zips.len() > 1 && self.uploads.is_empty() {
                self.order_attempts(zips.iter().map(|(path, _)| path));
            }
            for (path, bytes) in zips {
                if alone {
                    self.tree = Tree::default();
                    unpack(&bytes, &path, Path::new(""), self)?;
                } else {
                    self.open_beside(&path, &bytes)?;
                    opened.insert(path);
                }
            }
        }
        Ok(())
    }

    /// Archives that differ only in a closing number are attempts, and a larger number is later. Their
    /// times are no guide, since copying changes them.
    fn order_attempts<'a>(&mut self, archives: impl Iterator<Item = &'a PathBuf>) {
        let numbered = |path: &PathBuf| {
            let stem = fold(&archive_stem(path).unwrap_or_default().to_string_lossy());
            let (base, number) = attempt_number(&stem);
            (base.to_owned(), (path.clone(), number))
        };
        let (bases, order): (BTreeSet<_>, _) = archives.map(numbered).unzip();
        if bases.len() == 1 {
            self.uploads = order;
        }
    }

    fn open_beside(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Stop> {
        let folder = archive_stem(path).unwrap_or_default();
        let next = self.tree.files.range(folder.clone()..).next();
        if next.is_some_and(|(next, _)| next.starts_with(&folder)) {
            self.note(format!("{} was not opened, since {} is beside it", brief(path), brief(&folder)));
            return Ok(());
        }
        let mut inner = Self { bytes: self.bytes, entries: self.entries, ..Self::default() };
        let outcome = unpack(bytes, path, &folder, &mut inner);
        // What a failed zip used stays spent, so that many bombs cost no more than one.
        (self.bytes, self.entries) = (inner.bytes, inner.entries);
        match outcome {
            Ok(()) => {
                self.note(format!("opened {}", brief(path)));
                inner.notes.into_iter().for_each(|note| self.note(note));
                if let Some(&order) = self.uploads.get(path) {
                    self.uploads.extend(inner.tree.files.keys().map(|inner| (inner.clone(), order)));
                }
                self.tree.overlay(&inner.tree);
                self.links.extend(inner.links);
            }
            Err(Stop::Refused(cause) | Stop::Corrupt(cause)) => {
                self.note(format!("{} was not opened: {cause}", brief(path)))
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// A link to one of the submission's own files becomes a copy. Nothing on disk is consulted.
    fn copy_links(&mut self) {
        let links = std::mem::take(&mut self.links);
        for place in links.keys() {
            let hops = std::iter::successors(Some(place.clone()), |at| resolve(at, links.get(at)?));
            let file = hops.take(8).find_map(|at| self.tree.get(at)).cloned();
            self.bytes += file.as_ref().map_or(0, |file| file.bytes.len() as u64);
            match file.filter(|_| self.bytes <= MAX_MEGABYTES << 20) {
                Some(file) => self.tree.insert(place, file),
                None => self.note(format!("left out {}, a link to no file in the submission", brief(place))),
            }
        }
    }

    fn finish(mut self) -> Submission {
        self.copy_links();
        let paths: Vec<_> = self.tree.files.keys().cloned().collect();
        for pair in paths.windows(2).filter(|pair| pair[1].starts_with(&pair[0])) {
            self.tree.files.remove(&pair[0]);
            self.note(format!("left out the file {}, which is also a folder", brief(&pair[0])));
        }
        let wrapper = common_folder(paths.iter());
        if paths.is_empty() {
            self.note("the submission is empty".into());
        } else if wrapper != Path::new("") {
            self.note(format!("took the files from the folder {}", brief(&wrapper)));
        }
        let inner = |path: &Path| {
            Some(path.strip_prefix(&wrapper).ok()?.to_owned()).filter(|path| path != Path::new(""))
        };
        let mut tree: Tree =
            self.tree.files.iter().filter_map(|(path, file)| Some((inner(path)?, file.clone()))).collect();
        let dirs = self.tree.dirs.iter().filter_map(|dir| inner(dir));
        tree.dirs = dirs.filter(|dir| !dir.ancestors().any(|up| tree.files.contains_key(up))).collect();
        let uploads = self.uploads.iter().filter_map(|(path, order)| Some((inner(path)?, *order))).collect();
        Submission { tree: Arc::new(tree), notes: self.notes, wrapper, uploads, ..Submission::default() }
    }
}

/// Where the link at `place` leads, unless that is outside.
fn resolve(place: &Path, target: &Path) -> Option<PathBuf> {
    let mut path = place.parent()?.to_owned();
    for part in target.components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

fn too_large() -> Stop {
    past_limit(format!("is too large: the size limit is {MAX_MEGABYTES} MB unpacked"))
}

fn past_limit(what: String) -> Stop {
    Stop::Refused(format!("the submission {what}"))
}
