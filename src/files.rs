//! Files held in memory.
//!
//! Submissions, provided files and build products are [`Tree`]s, so an archive is never unpacked
//! on the marker's disk and a killed run has nothing to leave behind.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most that one of staff's files or folders may hold, in MB.
pub const MAX_STAFF_MB: u64 = 512;

/// How many files and directories a folder of staff's may hold. Links can make a small one unfold
/// without end.
pub const MAX_STAFF_ENTRIES: usize = 100_000;

/// One file's content. Cloning shares the bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The content.
    pub bytes: Arc<[u8]>,
    /// Whether it may be run.
    pub executable: bool,
}

impl File {
    /// A file that is not executable.
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self { bytes: bytes.as_ref().into(), executable: false }
    }

    /// A file that may be run.
    pub fn program(bytes: impl AsRef<[u8]>) -> Self {
        Self { bytes: bytes.as_ref().into(), executable: true }
    }

    /// Makes it runnable. A `#!` script that was saved on Windows gets the line ends that the
    /// kernel and shells need.
    pub fn into_script(self) -> Self {
        let bytes = self.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.bytes);
        let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
        if bytes.starts_with(b"#!") && (first_line.ends_with(b"\r") || bytes.len() != self.bytes.len()) {
            return Self::program(decode(bytes).replace("\r\n", "\n"));
        }
        Self { executable: true, ..self }
    }

    /// Reads a file, following links.
    pub fn read(path: &Path) -> io::Result<Self> {
        let read = || {
            let executable = path.metadata()?.permissions().mode() & 0o111 != 0;
            Ok(Self { bytes: read_within(path, MAX_STAFF_MB)?.into(), executable })
        };
        read().map_err(|error| naming(path, error))
    }
}

/// Files by relative path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// Every file. Directories above a file are implied.
    pub files: BTreeMap<PathBuf, File>,
    /// Directories that must exist even when they hold no file.
    pub dirs: BTreeSet<PathBuf>,
}

impl Tree {
    /// Adds or replaces a file.
    pub fn insert(&mut self, path: impl Into<PathBuf>, file: File) {
        self.files.insert(path.into(), file);
    }

    /// The file at `path`.
    pub fn get(&self, path: impl AsRef<Path>) -> Option<&File> {
        self.files.get(path.as_ref())
    }

    /// Lays `other` over this tree.
    pub fn overlay(&mut self, other: &Tree) {
        self.files.extend(other.files.clone());
        self.dirs.extend(other.dirs.clone());
    }

    /// Adds a staff file or directory under the relative name `name`, following links.
    pub fn add_staff_path(&mut self, source: &Path, name: &Path) -> io::Result<()> {
        // All is measured before any is read, so that too much is refused at once.
        let (mut found, mut bytes) = (Vec::new(), 0);
        let entries = walkdir::WalkDir::new(source).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| {
            !matches!(entry.file_name().to_str(), Some(".git" | "__pycache__" | "__MACOSX"))
        }) {
            // An editor's lock is a link that leads nowhere.
            let names_litter =
                |path: &Path| path.file_name().is_some_and(|name| is_litter(&name.to_string_lossy()));
            if entry.as_ref().is_err_and(|error| error.path().is_some_and(names_litter)) {
                continue;
            }
            let entry = entry?;
            bytes += if entry.file_type().is_file() { entry.metadata()?.len() } else { 0 };
            if bytes > MAX_STAFF_MB << 20 || found.len() > MAX_STAFF_ENTRIES {
                let limit = format!("{MAX_STAFF_MB} MB and {MAX_STAFF_ENTRIES} entries");
                return Err(naming(source, too_large(limit)));
            }
            found.push(entry);
        }
        for entry in found {
            let below = entry.path().strip_prefix(source).unwrap_or(entry.path());
            let path: PathBuf = name.components().chain(below.components()).collect();
            if entry.file_type().is_file() {
                self.insert(path, File::read(entry.path())?);
            } else if entry.file_type().is_dir() && path != Path::new("") {
                self.dirs.insert(path);
            }
        }
        Ok(())
    }

    /// A hash of every name, mode and byte.
    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for (path, file) in &self.files {
            hasher.update(path.as_os_str().as_encoded_bytes());
            hasher.update(&[0, u8::from(file.executable)]);
            hasher.update(blake3::hash(&file.bytes).as_bytes());
        }
        for dir in &self.dirs {
            hasher.update(dir.as_os_str().as_encoded_bytes()).update(&[0, 2]);
        }
        hasher.finalize()
    }
}

impl<P: Into<PathBuf>> FromIterator<(P, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (P, File)>>(files: I) -> Self {
        let files = files.into_iter().map(|(path, file)| (path.into(), file)).collect();
        Self { files, dirs: BTreeSet::new() }
    }
}

/// Bytes as text: UTF-8, or the encoding that a BOM names. The BOM is dropped.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a file, unless it is larger than `megabytes`.
pub fn read_within(path: &Path, megabytes: u64) -> io::Result<Vec<u8>> {
    let (file, limit) = (std::fs::File::open(path)?, megabytes << 20);
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= limit {
        bytes.reserve_exact(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > limit { Err(too_large(format!("{megabytes} MB"))) } else { Ok(bytes) }
}

fn too_large(limit: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is too large: the limit is {limit}"))
}

/// Reads one of staff's input or expected files. One that has a BOM becomes UTF-8 without it;
/// any other is taken byte for byte.
pub fn read_staff_data(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = read_within(path, MAX_STAFF_MB).map_err(|error| naming(path, error))?;
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some(_) => decode(&bytes).into_owned().into_bytes(),
        None => bytes,
    })
}

/// `error`, with the path that it is about in its message.
pub fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// Whether a name is something that tools leave around: hidden, a cache or an editor's backup.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || [".bak", ".swp", ".orig"].iter().any(|suffix| name.ends_with(suffix))
        || matches!(name, "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini")
}
