//! One student's files, taken as they were handed in.

mod archive;
mod collect;
mod helpers;
mod moves;
mod names;
mod scripts;
mod sources;
mod tarball;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{Tree, naming};
use crate::record::{CaseResult, Reason};
pub use archive::{Archive, archive_stem, is_opened, is_zip, why_unopened};
pub use collect::{Collector, Stop};
pub use names::{fold, is_paperwork};

/// One student's files.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Whose it is.
    pub name: String,
    /// The files, without litter, links or a lone wrapping folder.
    pub tree: Arc<Tree>,
    /// Repairs made while reading it.
    pub notes: Vec<String>,
    /// The lone folders that the files were in, which a `loadcode` path may turn out to name.
    pub wrapper: PathBuf,
    /// When each file was uploaded, where a bulk download says. A larger number is later.
    pub uploads: BTreeMap<PathBuf, u64>,
    /// Why it has no files, if it is corrupt or past a limit. That is the student's zero, not our
    /// error, so it is reported by each test.
    pub refusal: Option<String>,
}

/// The files that a test's `loadcode` names.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Their paths in `tree`, in `loadcode` order; each glob's matches are sorted.
    pub paths: Vec<PathBuf>,
    /// The working directory: the submission, repaired so that the names resolve, under `provided/`.
    pub tree: Arc<Tree>,
    /// The repairs.
    pub notes: Vec<String>,
}

impl Submission {
    /// Reads a folder, a file or a zip, leaving out any of the `excluded` paths that lie within.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> io::Result<Self> {
        let real = path.canonicalize().map_err(|error| naming(path, error))?;
        let file_name = Path::new(path.file_name().or(real.file_name()).unwrap_or_default());
        let (name, place) = match real.is_dir() {
            true => (file_name.to_owned(), Path::new("")),
            false => (archive_stem(file_name).unwrap_or_else(|| file_name.with_extension("")), file_name),
        };
        Collector::gather(&name.to_string_lossy(), |collector| collector.add_path(&real, place, excluded))
    }

    /// Finds what `loadcode` names. The error is the case's `missing-file` result.
    ///
    /// This takes time in proportion to the submission, so call it once for each `loadcode`.
    pub fn sources(&self, loadcode: &[String], provided: &Tree) -> Result<Sources, Box<CaseResult>> {
        match &self.refusal {
            Some(cause) => Err(cause.clone()),
            None => sources::find(self, loadcode, provided),
        }
        .map_err(|message| Box::new(CaseResult::failed(Reason::MissingFile, message)))
    }

    /// A hash of all that [`Self::sources`] depends on.
    pub fn digest(&self) -> blake3::Hash {
        let mut by_upload: Vec<_> = self.uploads.keys().collect();
        by_upload.sort_by_key(|path| self.uploads[*path]);
        let rest = format!("{:?}", (&self.wrapper, by_upload, &self.refusal));
        blake3::Hasher::new().update(self.tree.digest().as_bytes()).update(rest.as_bytes()).finalize()
    }
}
