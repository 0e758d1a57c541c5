//! Moving files about in a tree, in which a file and a folder must never share a name.

use std::path::{Path, PathBuf};

use crate::files::Tree;

/// What `tree` has below `from`, as it would lie below `to`.
pub fn moved(tree: &Tree, from: &Path, to: &Path) -> Tree {
    let shift = |path: &Path| Some(to.iter().chain(path.strip_prefix(from).ok()?).collect::<PathBuf>());
    Tree {
        files: tree.files.iter().filter_map(|(path, file)| Some((shift(path)?, file.clone()))).collect(),
        dirs: tree.dirs.iter().filter_map(|dir| shift(dir)).collect(),
    }
}

fn below<'a>(tree: &'a Tree, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    let from_there = tree.files.range(folder.to_owned()..).map(|(path, _)| path);
    from_there.take_while(move |path| path.starts_with(folder)).filter(move |path| *path != folder)
}

pub fn holds_folder(tree: &Tree, folder: &Path) -> bool {
    below(tree, folder).next().is_some()
}

/// Whether a file can be put at `path` without meeting a file or a folder.
pub fn has_room(tree: &Tree, path: &Path) -> bool {
    !holds_folder(tree, path) && !path.ancestors().any(|up| tree.files.contains_key(up))
}

/// Removes whatever stands in the way of a file at `path`.
pub fn make_room(tree: &mut Tree, path: &Path) {
    let inside: Vec<_> = below(tree, path).cloned().collect();
    for obstacle in inside.iter().map(PathBuf::as_path).chain(path.ancestors()) {
        tree.files.remove(obstacle);
    }
}
