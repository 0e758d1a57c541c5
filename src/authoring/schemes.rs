//! The example assignments that are built into the binary.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::files;
use crate::language::Registry;
use crate::options::Form;
use crate::sexp::{self, Source};

static SCHEMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemes");

/// One example assignment.
pub struct Scheme(&'static Dir<'static>);

/// The schemes' names.
pub fn names() -> impl Iterator<Item = &'static str> {
    SCHEMES.dirs().filter_map(|dir| dir.path().to_str())
}

/// The name of the scheme for a language's registered name.
pub fn family(language: &str) -> &str {
    match language.split('/').next().unwrap_or(language) {
        "scheme" => "racket",
        family => family,
    }
}

impl Scheme {
    /// The scheme for a language's name or alias. A family, such as `scheme/LEVEL`, shares one.
    pub fn find(language: &str, registry: &Registry) -> Option<Self> {
        let written = language.to_lowercase();
        let name = registry.normalize(language).map_or(written.as_str(), family);
        SCHEMES.dirs().find(|dir| dir.path() == Path::new(name)).map(Self)
    }

    /// The language that it selects, which for a family is one member.
    pub fn language(&self) -> Option<String> {
        let path = self.0.path().join("in/options.ss");
        let text = SCHEMES.get_file(&path)?.contents_utf8()?.into();
        let data = sexp::read(Arc::new(Source { path, text })).ok()?;
        data.iter()
            .filter_map(|datum| Form::new(datum).ok())
            .find(|form| form.name == "language")?
            .text()
            .ok()
    }

    fn files(&self, target: &Path) -> Vec<(PathBuf, &'static [u8])> {
        let (mut files, mut pending) = (Vec::new(), vec![self.0]);
        while let Some(dir) = pending.pop() {
            pending.extend(dir.dirs().filter(|dir| {
                !files::is_litter(&dir.path().file_name().unwrap_or_default().to_string_lossy())
            }));
            for file in dir.files() {
                files.push((target.join(file.path().iter().skip(1).collect::<PathBuf>()), file.contents()));
            }
        }
        files
    }

    /// Something in `target` that is in the way. Even a directory is, since the example's tests
    /// must not be mixed in among real ones.
    pub fn obstacle(&self, target: &Path) -> Option<PathBuf> {
        let tops = self.0.entries().iter().filter_map(|entry| entry.path().file_name());
        let taken = tops.map(|name| target.join(name)).find(|path| path.symlink_metadata().is_ok());
        taken.or_else(|| target.is_file().then(|| target.into()))
    }

    /// Copies it into `target`, never replacing a file.
    pub fn copy_to(&self, target: &Path) -> io::Result<()> {
        self.files(target).into_iter().try_for_each(|(path, content)| {
            let mode = if content.starts_with(b"#!") { 0o777 } else { 0o666 };
            std::fs::create_dir_all(path.parent().unwrap_or(target))
                .and_then(|()| OpenOptions::new().write(true).create_new(true).mode(mode).open(&path))
                .and_then(|mut file| file.write_all(content))
                .map_err(|error| files::naming(&path, error))
        })
    }
}
