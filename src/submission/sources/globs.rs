//! The items of `loadcode` that may stand for several files: globs and folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::{Layout, Wanted, ambiguous};
use crate::submission::names::brief;

impl Layout<'_> {
    /// If a glob matches none of the student's files, looks for the one folder from which it would.
    pub(super) fn place_glob(&mut self, item: &Wanted, glob: &GlobMatcher) -> Result<(), String> {
        let paths = || self.tree.files.keys();
        if paths().any(|path| glob.is_match(path)) {
            return Ok(());
        }
        let mut roots: Vec<(&Path, &PathBuf)> = Vec::new();
        for path in paths() {
            let root = path
                .ancestors()
                .skip(1)
                .filter(|up| path.strip_prefix(up).is_ok_and(|rest| glob.is_match(rest)));
            roots.extend(root.last().map(|root| (root, path)));
        }
        roots.sort();
        roots.dedup_by(|later, earlier| later.0.starts_with(earlier.0));
        self.keep_latest(&mut roots, |(_, path)| path);
        match roots[..] {
            [] if paths()
                .any(|path| path.iter().count() == 1 && glob.is_match(item.folders().join(path))) =>
            {
                let folders: PathBuf = item.folders().iter().filter(|name| *name != "**").collect();
                self.notes.push(format!("put the files in {} for {}", brief(&folders), item.text));
                self.copy_files(Path::new(""), &folders);
            }
            [] => {}
            [(root, _)] => {
                let root = root.to_owned();
                self.notes.push(format!("took {} from the folder {}", item.text, brief(&root)));
                self.move_folder(&root, Path::new(""));
            }
            _ => return Err(ambiguous(item.text, &roots.iter().map(|(_, path)| *path).collect::<Vec<_>>())),
        }
        Ok(())
    }

    /// The paths that an item stands for, now that its files are in place.
    pub(super) fn expand(&mut self, item: &Wanted) -> Result<BTreeSet<PathBuf>, String> {
        let all = self.tree.files.keys().chain(self.provided.files.keys());
        let Some([exact, any_case]) = &item.globs else {
            if self.provided.get(&item.path).is_some() {
                return Ok([item.path.clone()].into());
            }
            let paths: BTreeSet<_> = all.filter(|path| path.starts_with(&item.path)).cloned().collect();
            let only_a_folder = item.path.extension().is_some() && !paths.contains(&item.path);
            return if paths.is_empty() || only_a_folder { Err(self.missing(item.text)) } else { Ok(paths) };
        };
        let mut paths: BTreeSet<_> = all.filter(|path| exact.is_match(path)).cloned().collect();
        let others = self.tree.files.keys().filter(|path| any_case.is_match(path) && !paths.contains(*path));
        for path in others.cloned().collect::<Vec<_>>() {
            // Compilers go by the extension, so `A.C` has to become `A.c`.
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let lower = PathBuf::from(path.to_string_lossy().to_lowercase());
            let renamed =
                [path.with_extension(extension), lower].into_iter().find(|path| exact.is_match(path));
            match renamed {
                Some(renamed) if self.rename(&path, &renamed) => paths.insert(renamed),
                Some(_) => false,
                None => paths.insert(path),
            };
        }
        if paths.is_empty() { Err(self.missing(item.text)) } else { Ok(paths) }
    }
}
