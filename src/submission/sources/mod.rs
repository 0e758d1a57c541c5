//! Finding the files that `loadcode` names, and laying out the working directory around them.

mod globs;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::moves::{has_room, holds_folder, make_room, moved};
use super::names::{
    brief, common_folder, could_be, differ_in_number, file_name, fold, is_paperwork, root_for,
};
use super::{Sources, Submission, helpers, is_opened};
use crate::files::Tree;

/// How many files a message lists.
const MAX_LISTED: usize = 12;

/// One item of `loadcode`.
struct Wanted<'a> {
    text: &'a str,
    path: PathBuf,
    /// For a glob: itself, and itself in any letter case.
    globs: Option<[GlobMatcher; 2]>,
}

impl<'a> Wanted<'a> {
    fn new(text: &'a str, submission: &Submission, provided: &Tree) -> Self {
        let path: PathBuf = Path::new(text).components().filter(|part| *part != Component::CurDir).collect();
        let literal = submission.tree.get(&path).or(provided.get(&path)).is_some();
        let glob = |any_case| {
            let pattern = path.to_string_lossy();
            let glob = GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(any_case).build();
            glob.ok().map(|glob| glob.compile_matcher())
        };
        let is_glob = !literal && text.contains(['*', '?', '[', '{']);
        let globs = is_glob.then(|| Some([glob(false)?, glob(true)?])).flatten();
        Self { text, path, globs }
    }

    fn folders(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// The working directory as it is being repaired.
struct Layout<'a> {
    submission: &'a Submission,
    provided: &'a Tree,
    wanted: &'a [Wanted<'a>],
    tree: Tree,
    /// The wrapping folders that are still left off.
    wrapper: PathBuf,
    notes: Vec<String>,
}

/// The sources, or why a file is missing.
pub fn find(submission: &Submission, loadcode: &[String], provided: &Tree) -> Result<Sources, String> {
    let wanted: Vec<_> = loadcode.iter().map(|text| Wanted::new(text, submission, provided)).collect();
    let (tree, wrapper) = (Tree::clone(&submission.tree), submission.wrapper.clone());
    let mut layout = Layout { submission, provided, wanted: &wanted, tree, wrapper, notes: Vec::new() };
    layout.restore_named_folder();
    layout.look_past_paperwork();
    for item in &wanted {
        match &item.globs {
            Some([_, any_case]) => layout.place_glob(item, any_case)?,
            None => layout.place_name(item)?,
        }
    }
    let mut paths = Vec::new();
    for item in &wanted {
        paths.extend(layout.expand(item)?);
    }
    layout.rename_helpers(&mut paths);
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    layout.mirror_structure();
    layout.lay_provided();
    match paths.iter().find(|path| layout.tree.get(path).is_none()) {
        Some(lost) => Err(layout.missing(&brief(lost))),
        None => Ok(Sources { paths, tree: Arc::new(layout.tree), notes: layout.notes }),
    }
}

impl Layout<'_> {
    fn is_structure(&self, folder: &OsStr) -> bool {
        matches!(folder.to_str(), Some("src" | "lib" | "app" | "bin"))
            || holds_folder(self.provided, folder.as_ref())
    }

    /// The end of the wrapper that is the project's own structure, such as `src` or a package.
    fn structure(&self) -> Option<PathBuf> {
        let count = self.wrapper.iter().count();
        let is_package = self.tree.get("__init__.py").is_some();
        let start = self
            .wrapper
            .iter()
            .enumerate()
            .position(|(index, name)| self.is_structure(name) || (is_package && index + 1 == count))?;
        Some(self.wrapper.iter().skip(start).collect())
    }

    /// Puts back the wrapping folders from the first that `loadcode` could only mean as structure.
    fn restore_named_folder(&mut self) {
        let at_any_depth =
            !self.wanted.is_empty() && self.wanted.iter().all(|item| item.path.starts_with("**"));
        let named = self.wrapper.iter().position(|name| {
            let name = fold(&name.to_string_lossy());
            self.wanted.iter().any(|item| {
                let first = Path::new(item.path.iter().next().unwrap_or_default());
                let is_inside = holds_folder(&self.tree, first) || self.tree.get(first).is_some();
                !is_inside && fold(&first.to_string_lossy()) == name && self.agrees_with_wrapper(item)
            })
        });
        let folders = named.map(|start| self.wrapper.iter().skip(start).collect());
        if let Some(folders) = folders.or_else(|| self.structure().filter(|_| at_any_depth)) {
            self.tree = moved(&self.tree, Path::new(""), &folders);
            self.wrapper.clear();
        }
    }

    /// With no `loadcode` to find them by, files in a folder beside a write-up are also put at the top.
    fn look_past_paperwork(&mut self) {
        let is_beside = |path: &Path| path.iter().count() == 1 && (is_paperwork(path) || is_opened(path));
        let folder = common_folder(self.tree.files.keys().filter(|path| !is_beside(path)));
        let folder: PathBuf = folder.iter().take_while(|name| !self.is_structure(name)).collect();
        if self.wanted.is_empty() && folder != Path::new("") {
            self.notes.push(format!("took the files from the folder {}", brief(&folder)));
            self.copy_folder(&folder, Path::new(""));
        }
    }

    /// Copies what is in `from` to `to`, except what would replace a file.
    fn copy_folder(&mut self, from: &Path, to: &Path) {
        for (path, file) in moved(&self.tree, from, to).files {
            if has_room(&self.tree, &path) {
                self.tree.insert(path, file);
            }
        }
    }

    /// A folder called `a.py` that holds `a.py` is only a wrapper.
    fn agrees_with_wrapper(&self, item: &Wanted) -> bool {
        let name = fold(&file_name(&item.path));
        item.path.iter().count() > 1 || !self.tree.files.keys().any(|path| could_be(path, &name))
    }

    fn place_name(&mut self, item: &Wanted) -> Result<(), String> {
        let is_another_part =
            differ_in_number(&self.wrapper, item.folders()) && !holds_folder(&self.tree, item.folders());
        if self.provided.get(&item.path).is_some() || is_another_part {
            return Ok(());
        }
        let name = fold(&file_name(&item.path));
        let is_free = |path: &Path| path == item.path || !self.wanted.iter().any(|other| other.path == path);
        let named: Vec<_> =
            self.tree.files.keys().filter(|path| could_be(path, &name) && is_free(path)).collect();
        if named.is_empty() {
            return Ok(());
        }
        let narrowed = |keep: &dyn Fn(&Path) -> bool| {
            Some(named.iter().copied().filter(|path| keep(path)).collect::<Vec<_>>())
                .filter(|paths| !paths.is_empty())
        };
        let root_of = |path: &Path| root_for(path, item.folders());
        let mut nearest = narrowed(&|path| root_of(path).is_some_and(|root| root == Path::new("")))
            .or_else(|| narrowed(&|path| root_of(path).is_some()))
            .or_else(|| narrowed(&|path| item.folders().starts_with(path.parent().unwrap_or(path))))
            .unwrap_or_default();
        let rivals = nearest.clone();
        self.keep_latest(&mut nearest, |path| path);
        if nearest.iter().all(|path| path.parent() == nearest[0].parent()) {
            let exact = nearest.iter().find(|path| path.file_name() == item.path.file_name());
            nearest = exact.map(|path| vec![*path]).unwrap_or(nearest);
        }
        let found = match nearest[..] {
            [] => return Ok(()),
            [found] => found.clone(),
            _ => return Err(ambiguous(item.text, &nearest)),
        };
        let passed_over: Vec<_> = rivals.into_iter().filter(|path| **path != found).collect();
        if !passed_over.is_empty() {
            self.notes.push(format!(
                "for {}, used {} and not {}",
                item.text,
                brief(&found),
                listed(passed_over)
            ));
        } else if found != item.path {
            self.notes.push(format!("used {} as {}", brief(&found), item.text));
        }
        if found != item.path {
            self.bring(&found, item);
        }
        Ok(())
    }

    /// Drops the candidates that a later upload has replaced, where the download says which came when.
    fn keep_latest<T>(&self, candidates: &mut Vec<T>, path: impl Fn(&T) -> &PathBuf) {
        let upload = |candidate: &T| self.submission.uploads.get(path(candidate));
        if candidates.iter().all(|candidate| upload(candidate).is_some()) {
            let latest = candidates.iter().filter_map(upload).max();
            candidates.retain(|candidate| upload(candidate) == latest);
        }
    }

    /// Moves `found` to where it is wanted, and its neighbours with it so that imports still work.
    fn bring(&mut self, found: &Path, item: &Wanted) {
        let Some(file) = self.tree.files.remove(found) else { return };
        let folder = found.parent().unwrap_or(Path::new(""));
        match root_for(found, item.folders()) {
            Some(root) => {
                self.move_folder(&root, Path::new(""));
                self.move_folder(folder.strip_prefix(&root).unwrap_or(folder), item.folders());
            }
            None => self.copy_files(folder, item.folders()),
        }
        make_room(&mut self.tree, &item.path);
        self.tree.insert(&item.path, file);
    }

    /// Moves what is in `from` to `to`, except what would replace a file.
    fn move_folder(&mut self, from: &Path, to: &Path) {
        if from != to {
            for (path, file) in moved(&self.tree, from, to).files {
                if has_room(&self.tree, &path) {
                    self.tree.files.remove(&from.join(path.strip_prefix(to).unwrap_or(&path)));
                    self.tree.insert(path, file);
                }
            }
            let dirs = moved(&self.tree, from, to).dirs;
            self.tree.dirs.retain(|dir| !dir.starts_with(from));
            self.tree.dirs.extend(dirs);
        }
    }

    /// Copies the files directly in `from` to `to`: an upload form drops the folders.
    fn copy_files(&mut self, from: &Path, to: &Path) {
        for (path, file) in moved(&self.tree, from, to).files {
            if path.parent() == Some(to) && has_room(&self.tree, &path) {
                self.tree.insert(path, file);
            }
        }
    }

    fn rename(&mut self, from: &Path, to: &Path) -> bool {
        let file = has_room(&self.tree, to).then(|| self.tree.files.remove(from)).flatten();
        let Some(file) = file else { return false };
        self.tree.insert(to, file);
        if self.notes.len() < MAX_LISTED {
            self.notes.push(format!("used {} as {}", brief(from), brief(to)));
        }
        true
    }

    fn rename_helpers(&mut self, paths: &mut [PathBuf]) {
        if self.tree.files.keys().all(|path| self.wanted.iter().any(|item| item.path == *path)) {
            return;
        }
        let loaded: HashMap<_, _> = paths.iter().cloned().zip(0..).collect();
        for (from, to) in helpers::renames(&self.tree, self.provided) {
            let mut globs = self.wanted.iter().filter_map(|item| item.globs.as_ref());
            let named = self.wanted.iter().any(|item| item.path == from);
            let may = !loaded.contains_key(&from) || (!named && globs.any(|[exact, _]| exact.is_match(&to)));
            if may
                && self.rename(&from, &to)
                && let Some(&index) = loaded.get(&from)
            {
                paths[index] = to;
            }
        }
    }

    /// With nothing to say whether a lone `src` or package is a wrapper, its files are in both places.
    fn mirror_structure(&mut self) {
        let undecided = self.wanted.is_empty() || self.tree.get("__init__.py").is_some();
        let has_makefile = self.tree.files.keys().any(|path| fold(&path.to_string_lossy()) == "makefile");
        if let Some(folders) = self.structure().filter(|_| undecided && !has_makefile) {
            self.copy_folder(Path::new(""), &folders);
        }
    }

    fn lay_provided(&mut self) {
        let differs = |(path, file): &(&PathBuf, &crate::files::File)| {
            self.tree.get(path).is_some_and(|own| own.bytes != file.bytes)
        };
        let replaced: Vec<_> = self.provided.files.iter().filter(differs).map(|(path, _)| path).collect();
        if !replaced.is_empty() {
            self.notes.push(format!("used the course's own {}", listed(replaced)));
        }
        self.provided.files.keys().for_each(|path| make_room(&mut self.tree, path));
        for folder in self.provided.dirs.iter().flat_map(|dir| dir.ancestors()) {
            self.tree.files.remove(folder);
        }
        self.tree.overlay(self.provided);
        let Tree { files, dirs } = &mut self.tree;
        dirs.retain(|dir| dir != Path::new("") && !dir.ancestors().any(|up| files.contains_key(up)));
    }

    fn missing(&self, what: &str) -> String {
        let Submission { tree, notes, .. } = self.submission;
        let mut lines = vec![match tree.files.is_empty() {
            true => format!("{what} was not handed in: the submission is empty"),
            false => format!(
                "{what} was not handed in\nthe submission has {}",
                listed(tree.files.keys().collect())
            ),
        }];
        lines.extend(
            notes.iter().filter(|note| note.starts_with("left out") || note.contains("not opened")).cloned(),
        );
        lines.join("\n")
    }
}

fn ambiguous(what: &str, paths: &[&PathBuf]) -> String {
    format!("more than one file could be {what}: {}", listed(paths.to_vec()))
}

fn listed(paths: Vec<&PathBuf>) -> String {
    let shown: Vec<_> = paths.iter().take(MAX_LISTED).map(|path| brief(path)).collect();
    match paths.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
