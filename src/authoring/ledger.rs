//! Which files of `answers/` are as we wrote them, so that one that a person wrote or edited is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::files;
use crate::report::Destination;

const NAME: &str = ".generated.json";

/// For each answer, the hashes of the contents that are ours.
pub struct Ledger {
    dir: PathBuf,
    hashes: BTreeMap<String, BTreeSet<String>>,
}

impl Ledger {
    /// A missing or damaged ledger vouches for nothing, which errs on the side of keeping files.
    pub fn read(dir: &Path) -> Self {
        let bytes = std::fs::read(dir.join(NAME)).unwrap_or_default();
        Self { dir: dir.into(), hashes: serde_json::from_str(&files::decode(&bytes)).unwrap_or_default() }
    }

    fn key(&self, path: &Path) -> String {
        path.strip_prefix(&self.dir).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// Whether we wrote `content` to `path`.
    pub fn is_ours(&self, path: &Path, content: &[u8]) -> bool {
        self.hashes.get(&self.key(path)).is_some_and(|hashes| hashes.contains(&hash(content)))
    }

    /// Writes each answer, or removes one that has no content. While it does so, the ledger vouches
    /// for both the old and the new, so that a crash leaves none looking edited.
    pub fn commit(mut self, changes: &[(PathBuf, Option<Vec<u8>>)]) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        for (path, content) in changes {
            self.hashes.entry(self.key(path)).or_default().extend(content.as_deref().map(hash));
        }
        self.save()?;
        for (path, content) in changes {
            let key = self.key(path);
            if let Some(content) = content {
                write(path, content)?;
                self.hashes.insert(key, [hash(content)].into());
            } else {
                std::fs::remove_file(path).map_err(|error| files::naming(path, error))?;
                self.hashes.remove(&key);
            }
        }
        self.save()
    }

    fn save(&self) -> io::Result<()> {
        write(&self.dir.join(NAME), (serde_json::to_string_pretty(&self.hashes)? + "\n").as_bytes())
    }
}

fn hash(content: &[u8]) -> String {
    blake3::hash(content).to_string()
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| files::naming(path, error))?;
    Destination::new(Some(path))?.write(content)
}
