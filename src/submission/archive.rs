//! Telling archives apart, and reading zips wherever they were made. Nothing is unpacked on disk.

use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::collect::{Collector, Stop};
use super::names::brief;
use super::tarball;

/// Whether a file is named as a zip. Content does not decide, since a `.jar` or `.docx` is one too.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Endings of the archives that are opened.
const OPENED: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// Endings of those that are not.
const UNOPENED: [&str; 4] = [".tar.xz", ".tar.bz2", ".rar", ".7z"];

fn without_ending(path: &Path, endings: &[&str]) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let ending = endings.iter().find(|ending| name.ends_with(*ending))?;
    Some(ending.matches('.').fold(path.to_owned(), |path, _| path.with_extension("")))
}

/// The path less its ending, if it is named as an archive of any kind.
pub fn archive_stem(path: &Path) -> Option<PathBuf> {
    without_ending(path, &OPENED).or_else(|| without_ending(path, &UNOPENED))
}

/// Whether a file is named as an archive that is opened.
pub fn is_opened(path: &Path) -> bool {
    without_ending(path, &OPENED).is_some()
}

/// Why a file is not opened, if it is named as an archive of another kind.
pub fn why_unopened(path: &Path) -> Option<String> {
    without_ending(path, &UNOPENED)
        .map(|_| format!("{} cannot be opened: only zips and tar files are", brief(path)))
}

/// Adds the entries of the archive called `name` to a submission, below `folder`.
pub fn unpack(bytes: &[u8], name: &Path, folder: &Path, to: &mut Collector) -> Result<(), Stop> {
    match is_zip(name) {
        true => Archive::new(Cursor::new(bytes), name)?.copy_all(folder, to),
        false => tarball::copy_all(bytes, name, folder, to),
    }
}

/// An open zip.
pub struct Archive<R> {
    name: String,
    zip: ZipArchive<R>,
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the list of entries. `name` is for messages.
    pub fn new(reader: R, name: &Path) -> Result<Self, Stop> {
        let name = name.display().to_string();
        let zip = ZipArchive::new(reader).map_err(|error| damaged(&name, error))?;
        Ok(Self { name, zip })
    }

    /// How many entries there are.
    pub fn size(&self) -> usize {
        self.zip.len()
    }

    /// An entry's relative path, which may still hold `..`, and whether it is a folder.
    pub fn entry(&self, index: usize) -> Result<(PathBuf, bool), Stop> {
        let name = self.zip.name_for_index(index).unwrap_or(Err(ZipError::FileNotFound));
        let name = name.map_err(|error| damaged(&self.name, error))?;
        // Some Windows tools separate with a backslash, against the format's rules.
        let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        Ok((parts.collect(), name.ends_with(['/', '\\'])))
    }

    /// Whether an entry's name starts at the root.
    pub fn is_absolute(&self, index: usize) -> bool {
        self.zip
            .name_for_index(index)
            .is_some_and(|name| name.is_ok_and(|name| name.starts_with(['/', '\\'])))
    }

    /// The content of an entry that is no student's.
    pub fn read(&mut self, index: usize, max_megabytes: u64) -> Result<Vec<u8>, Stop> {
        let entry = self.zip.by_index(index).map_err(|error| damaged(&self.name, error))?;
        let mut bytes = Vec::new();
        let read = entry.take((max_megabytes << 20) + 1).read_to_end(&mut bytes);
        if read.map_err(|error| damaged(&self.name, error.into()))? as u64 > max_megabytes << 20 {
            return Err(Stop::Refused(format!(
                "{} has a file past the limit of {max_megabytes} MB",
                self.name
            )));
        }
        Ok(bytes)
    }

    /// Adds one entry to a submission, at `place`.
    pub fn copy(&mut self, index: usize, place: &Path, to: &mut Collector) -> Result<(), Stop> {
        let Some(place) = to.admit(place)? else { return Ok(()) };
        if self.entry(index)?.1 {
            to.add_dir(place);
            return Ok(());
        }
        let mut entry = self.zip.by_index(index).map_err(|error| damaged(&self.name, error))?;
        let size = entry.size();
        let bytes = to.read(&mut entry, size, |error| damaged(&self.name, error.into()))?;
        if entry.is_symlink() {
            to.add_link(place, String::from_utf8_lossy(&bytes).into_owned().into());
        } else {
            to.add_file(place, bytes, entry.unix_mode().unwrap_or(0));
        }
        Ok(())
    }

    /// Adds every entry to a submission, below `folder`.
    pub fn copy_all(&mut self, folder: &Path, to: &mut Collector) -> Result<(), Stop> {
        (0..self.size()).try_for_each(|index| self.copy(index, &folder.join(self.entry(index)?.0), to))
    }
}

fn damaged(name: &str, error: ZipError) -> Stop {
    match error {
        // An offset that points before the start of the file makes a seek fail with EINVAL.
        ZipError::Io(error)
            if error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput =>
        {
            Stop::System(error)
        }
        ZipError::UnsupportedArchive(why) => Stop::Corrupt(format!("{name} cannot be opened: {why}")),
        error => Stop::Corrupt(format!("{name} is corrupt, or is not a zip: {error}")),
    }
}
