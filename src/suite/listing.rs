//! The hierarchy's directories, files and options, read from disk before any is interpreted.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::{RESERVED, both};
use crate::files::is_litter;
use crate::options::{self, Assignment, Form};
use crate::sexp::Problem;

/// How deep a hierarchy may be.
pub const MAX_DEPTH: usize = 100;

/// How many files and directories it may hold. Links can make a small tree unfold without end.
pub const MAX_ENTRIES: usize = 300_000;

/// One directory. Its files and subdirectories are in natural order.
#[derive(Default)]
pub struct Directory {
    pub path: PathBuf,
    /// The forms of its options file.
    pub forms: Vec<Form>,
    /// Its other files.
    pub files: Vec<PathBuf>,
    pub dirs: Vec<Directory>,
    pub problems: Vec<Problem>,
    /// Whether it, or its options file, could not be read.
    pub unreadable: bool,
    pub has_options: bool,
}

/// A hierarchy.
pub struct Listing {
    pub top: Directory,
    pub data: Data,
}

/// The last part of a path.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The key of a file in the state table, which two spellings of one thing share.
pub fn role(path: &Path) -> String {
    let name = name(path);
    match name.rsplit_once('.') {
        Some((stem, "rkt")) => format!("{stem}.ss"),
        Some((stem, "ans")) => format!("{stem}.out"),
        _ => name.into_owned(),
    }
}

/// Reads the hierarchy.
pub fn list(assignment: &Assignment) -> Result<Listing, Problem> {
    let top = &assignment.hierarchy;
    let passed_over = |path: &Path, depth: usize| {
        let name = name(path);
        depth > 0 && is_litter(&name) || depth == 1 && *top == assignment.root && RESERVED.contains(&&*name)
    };
    let entries = WalkDir::new(top).follow_links(true).min_depth(1).max_depth(MAX_DEPTH + 1).into_iter();
    let mut data = Data { top: top.clone(), normal_top: options::normalize(top), ..Data::default() };
    let mut open = vec![Directory { path: top.clone(), ..Directory::default() }];
    for (count, entry) in entries.filter_entry(|entry| !passed_over(entry.path(), entry.depth())).enumerate()
    {
        if count == MAX_ENTRIES {
            return Err(Problem::at(
                top,
                format!("the hierarchy is too large: the limit is {MAX_ENTRIES} entries"),
            ));
        }
        let (path, depth) = match &entry {
            Ok(entry) => (entry.path().to_owned(), entry.depth()),
            Err(error) => (error.path().unwrap_or(top).to_owned(), error.depth()),
        };
        let about_open = entry.is_err() && open.last().is_some_and(|dir| dir.path == path);
        if !about_open {
            close(&mut open, depth.max(1), &mut data);
        }
        let dir = open.last_mut().expect("the top stays open");
        let broken = |problem| Directory {
            path: path.clone(),
            problems: vec![problem],
            unreadable: true,
            ..Directory::default()
        };
        match entry {
            Ok(entry) if entry.file_type().is_file() => dir.files.push(path),
            Ok(entry) if !entry.file_type().is_dir() => {
                dir.problems.push(Problem::at(path, "this is not a regular file"))
            }
            Ok(_) if depth > MAX_DEPTH => {
                let message = format!("the hierarchy is too deep: the limit is {MAX_DEPTH} levels");
                dir.dirs.push(broken(Problem::at(&path, message)));
            }
            Ok(_) => open.push(Directory { path, ..Directory::default() }),
            Err(_) if passed_over(&path, depth) => {}
            Err(error) => match (error.loop_ancestor(), error.io_error()) {
                (Some(ancestor), _) => {
                    let message = format!("this link makes a loop: it leads back to {}", ancestor.display());
                    dir.dirs.push(broken(Problem::at(&path, message).help("remove the link")));
                }
                (None, cause) => {
                    let what = if path.is_symlink() { "follow this link" } else { "read this" };
                    let cause = cause.map(ToString::to_string).unwrap_or_default();
                    dir.problems.push(Problem::at(path, format!("cannot {what}: {cause}")));
                    dir.unreadable |= about_open;
                }
            },
        }
    }
    close(&mut open, 1, &mut data);
    let top = open.remove(0).finished(&mut data);
    Ok(Listing { top, data })
}

/// Finishes directories until `keep` are open.
fn close(open: &mut Vec<Directory>, keep: usize, data: &mut Data) {
    while open.len() > keep {
        let done = open.remove(open.len() - 1).finished(data);
        open.last_mut().expect("the top stays open").dirs.push(done);
    }
}

/// `t2` comes before `t10`. Bytes break a tie, so that the order never depends on the disk's.
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
}

impl Directory {
    fn finished(mut self, data: &mut Data) -> Self {
        self.files.sort_by(|a, b| natural(&name(a), &name(b)));
        self.dirs.sort_by(|a, b| natural(&name(&a.path), &name(&b.path)));
        let is_options = |path: &mut PathBuf| matches!(&*name(path), "options.ss" | "options.rkt");
        let options: Vec<_> = self.files.extract_if(.., is_options).collect();
        if let [first, second] = options.as_slice() {
            self.problems.push(both(first, second));
        }
        for path in &options {
            let forms = Form::read_all(path, &mut self.problems);
            self.unreadable |= forms.is_none();
            self.forms.extend(forms.unwrap_or_default());
            self.has_options = true;
        }
        self.forms.iter().for_each(|form| data.claim(form));
        self
    }

    /// Every file in it or below it, other than options files.
    pub fn all_files(&self) -> Vec<&PathBuf> {
        self.files.iter().chain(self.dirs.iter().flat_map(Self::all_files)).collect()
    }
}

/// The files and directories that options name, which are neither cases nor tests.
#[derive(Default)]
pub struct Data {
    top: PathBuf,
    normal_top: PathBuf,
    /// Each, and whether it was named from its own line of descent, rather than borrowed by a cousin.
    named: HashMap<PathBuf, bool>,
    /// Directories that hold one, and were not named from within.
    holders: HashSet<PathBuf>,
}

impl Data {
    /// Notes what `form` names.
    pub fn claim(&mut self, form: &Form) {
        for (_, path) in options::named_paths(form) {
            let Ok(below) = path.strip_prefix(&self.normal_top) else { continue };
            let (path, from) = (self.top.join(below), form.dir());
            if from.starts_with(&path) {
                continue;
            }
            let holders = path.ancestors().skip(1).take_while(|dir| !from.starts_with(dir));
            self.holders.extend(holders.map(PathBuf::from));
            let own = path.starts_with(from) || path.parent().is_some_and(|dir| from.starts_with(dir));
            *self.named.entry(path).or_default() |= own;
        }
    }

    /// Whether an option names `path`.
    pub fn names(&self, path: &Path) -> bool {
        !self.named.is_empty() && self.named.contains_key(path)
    }

    /// Whether a file is only data. `input` is standard input whatever else it is used for.
    pub fn has_file(&self, file: &Path) -> bool {
        !self.named.is_empty() && self.named.get(file) == Some(&true) && !file.ends_with("input")
    }

    /// Whether a directory is data: it is named, or it holds what is named and nothing like a test.
    pub fn has_directory(&self, dir: &Directory) -> bool {
        self.names(&dir.path) || (self.holders.contains(&dir.path) && !self.looks_like_test(dir))
    }

    fn looks_like_test(&self, dir: &Directory) -> bool {
        let telling = |file: &PathBuf| {
            let role = role(file).to_lowercase();
            let known = role == "output" || role.starts_with("test.") || role.starts_with("cases.");
            role == "input" || !self.names(file) && (known || role.ends_with(".in"))
        };
        dir.has_options
            || dir.files.iter().any(telling)
            || dir.dirs.iter().any(|below| !self.names(&below.path) && self.looks_like_test(below))
    }
}
