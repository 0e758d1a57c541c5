//! One student's files, taken as they were handed in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::Tree;
use crate::record::CaseResult;

/// One student's files.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Whose it is.
    pub name: String,
    /// The files, without litter, links or a lone wrapping folder.
    pub tree: Arc<Tree>,
    /// Repairs made while reading it.
    pub notes: Vec<String>,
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
    pub fn open(path: &Path, excluded: &[PathBuf]) -> std::io::Result<Self> {
        todo!("{path:?} {excluded:?}")
    }

    /// Finds what `loadcode` names. The error is the case's `missing-file` result.
    pub fn sources(&self, loadcode: &[String], provided: &Tree) -> Result<Sources, Box<CaseResult>> {
        todo!("{loadcode:?} {provided:?}")
    }
}
