//! Packages: the files of an assignment that go elsewhere, and the zip that carries them.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

pub use super::gradescope::{Gradescope, for_gradescope};
pub use super::students::for_students;
use crate::files::{File, Tree};
use crate::options::{self, Form};
use crate::suite::{Plan, Test};

/// Files above this size, such as our own binary, are compressed for speed rather than size.
const LARGE: usize = 4 << 20;

/// An assignment's files, by absolute path, so that those beside its directory can come too.
pub(super) struct Contents {
    root: PathBuf,
    tree: Tree,
    added: BTreeSet<PathBuf>,
}

impl Contents {
    /// `provided/`, and the custom languages of `tests` wherever they were found.
    pub fn new(plan: &Plan, tests: &[&Test]) -> io::Result<Self> {
        let root = options::normalize(&plan.assignment.root);
        let mut contents = Self { root, tree: Tree::default(), added: BTreeSet::new() };
        contents.add(&plan.assignment.root.join("provided"))?;
        let languages =
            tests.iter().filter_map(|test| test.language.as_ref()?.config().definition.as_deref());
        for definition in languages.collect::<BTreeSet<_>>() {
            let dir =
                if definition.is_dir() { definition } else { definition.parent().unwrap_or(definition) };
            let name = contents.root.join("languages").join(dir.file_name().unwrap_or_default());
            contents.tree.add_staff_path(dir, &name)?;
        }
        Ok(contents)
    }

    /// Adds a file or a directory, if it exists.
    pub fn add(&mut self, path: &Path) -> io::Result<()> {
        let name = options::normalize(path);
        if self.added.insert(name.clone()) && path.exists() {
            self.tree.add_staff_path(path, &name)?;
        }
        Ok(())
    }

    /// Adds a directory with nothing in it yet.
    pub fn add_empty(&mut self, dir: &Path) {
        self.tree.dirs.insert(options::normalize(dir));
    }

    /// Adds a file that is not on disk.
    pub fn insert(&mut self, path: &Path, text: &str) {
        self.tree.insert(options::normalize(path), File::new(text));
    }

    /// The files under `prefix`, and the assignment's directory among them.
    pub fn under(self, prefix: &Path) -> (Tree, PathBuf) {
        let holds_all = |dir: &&Path| self.added.iter().all(|path| path.starts_with(dir));
        let base = self.root.ancestors().find(holds_all).unwrap_or(&self.root);
        let place =
            |path: &Path| prefix.iter().chain(path.iter().skip(base.iter().count())).collect::<PathBuf>();
        let mut tree: Tree = self.tree.files.iter().map(|(path, file)| (place(path), file.clone())).collect();
        tree.dirs = self.tree.dirs.iter().map(|dir| place(dir)).filter(|dir| *dir != Path::new("")).collect();
        (tree, place(&self.root))
    }
}

/// The files that `form` names by a relative path, which must travel with it. What is named by an
/// absolute path belongs to the machine, as does a toolchain that is a link, like a virtualenv's.
pub(super) fn carried(form: &Form) -> impl Iterator<Item = PathBuf> {
    let here = options::normalize(form.dir());
    let is_carried = move |name: &str, path: &Path| match form.name.as_str() {
        _ if name.starts_with(['/', '~']) || here.starts_with(path) => false,
        "toolchain" => path.is_file() && !path.is_symlink(),
        "diff" => path.is_file(),
        _ => path.exists(),
    };
    options::named_paths(form).filter(move |(name, path)| is_carried(name, path)).map(|(_, path)| path)
}

/// A zip of `tree`. The same tree always gives the same bytes.
pub fn zip(tree: &Tree) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let usual = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for dir in &tree.dirs {
        zip.add_directory_from_path(dir, usual.unix_permissions(0o755))?;
    }
    for (path, file) in &tree.files {
        let options = (usual.unix_permissions(if file.executable { 0o755 } else { 0o644 }))
            .compression_level((file.bytes.len() > LARGE).then_some(1))
            .large_file(u32::try_from(file.bytes.len()).is_err());
        zip.start_file_from_path(path, options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
