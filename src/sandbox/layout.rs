//! Tracks which files a cell holds, so that a job sends only what differs from the last one's.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::job::Area;
use super::protocol::Change;
use crate::files::{File, Tree};

pub type Layer = (Area, Arc<Tree>);

#[derive(Clone, Debug)]
enum Entry {
    Dir,
    File(File, u32),
}

impl Entry {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dir, Self::Dir) => true,
            (Self::File(a, a_rank), Self::File(b, b_rank)) => {
                Arc::ptr_eq(&a.bytes, &b.bytes) && (a.executable, a_rank) == (b.executable, b_rank)
            }
            _ => false,
        }
    }
}

/// What one cell's areas hold.
#[derive(Debug, Default)]
pub struct Layout {
    layers: Vec<Layer>,
    entries: BTreeMap<PathBuf, Entry>,
    /// Entries that the keeper does not have: new ones, and those that the last job changed.
    missing: Vec<PathBuf>,
}

impl Layout {
    /// The changes that make the areas hold exactly `layers`.
    pub fn change_to(&mut self, layers: Vec<Layer>) -> Vec<Change<'_>> {
        let mut changes = Vec::new();
        let mut missing = std::mem::take(&mut self.missing);
        let same = |(a, b): (&Layer, &Layer)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1);
        if layers.len() != self.layers.len() || !layers.iter().zip(&self.layers).all(same) {
            let wanted = flatten(&layers);
            let stale = differing(&self.entries, &wanted).rev();
            changes.extend(stale.map(|path| Change::Remove(path.into())));
            missing.extend(differing(&wanted, &self.entries).cloned());
            (self.layers, self.entries) = (layers, wanted);
        }
        missing.sort();
        missing.dedup();
        changes.extend(missing.into_iter().filter_map(|path| {
            Some(match self.entries.get(&path)? {
                Entry::Dir => Change::Dir(path.into()),
                Entry::File(file, rank) => Change::File {
                    path: path.into(),
                    bytes: &file.bytes,
                    executable: file.executable,
                    rank: *rank,
                },
            })
        }));
        changes
    }

    /// Notes entries that the keeper has thrown away.
    pub fn forget(&mut self, lost: Vec<OsString>) {
        self.missing.extend(lost.into_iter().map(PathBuf::from));
    }
}

fn differing<'a>(
    these: &'a BTreeMap<PathBuf, Entry>,
    those: &'a BTreeMap<PathBuf, Entry>,
) -> impl DoubleEndedIterator<Item = &'a PathBuf> {
    these
        .iter()
        .filter(|(path, entry)| !those.get(*path).is_some_and(|other| other.is(entry)))
        .map(|(path, _)| path)
}

fn flatten(layers: &[Layer]) -> BTreeMap<PathBuf, Entry> {
    let mut entries = BTreeMap::new();
    for (index, (area, tree)) in layers.iter().enumerate() {
        let place = layers[..index].iter().filter(|(other, _)| other == area).count() as u32;
        let files =
            tree.files.iter().map(|(path, file)| (path, Entry::File(file.clone(), rank(place, file))));
        for (path, entry) in tree.dirs.iter().map(|path| (path, Entry::Dir)).chain(files) {
            let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
            let path: PathBuf = Path::new(area.name()).components().chain(names).collect();
            insert(&mut entries, path, entry);
        }
    }
    entries
}

/// Timestamps follow the layers, and a handed-in binary is older than its source, so that `make`
/// rebuilds what a student left lying around and nothing that it has just built.
fn rank(place: u32, file: &File) -> u32 {
    let built = [b"\x7fELF".as_slice(), b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe", b"!<arch>", b"MZ\x90"];
    2 * place + u32::from(!built.iter().any(|magic| file.bytes.starts_with(magic)))
}

/// Adds an entry, displacing any file where it needs a directory and any directory where it is a file.
fn insert(entries: &mut BTreeMap<PathBuf, Entry>, path: PathBuf, entry: Entry) {
    let depth = path.components().count();
    if depth < 2 {
        return;
    }
    for above in path.ancestors().take(depth - 1).skip(1) {
        if matches!(entries.get(above), Some(Entry::Dir)) {
            break;
        }
        entries.insert(above.into(), Entry::Dir);
    }
    if matches!((&entry, entries.get(&path)), (Entry::File(..), Some(Entry::Dir))) {
        entries.retain(|other, _| !other.starts_with(&path));
    }
    entries.insert(path, entry);
}
