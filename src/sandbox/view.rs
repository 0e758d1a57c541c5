//! Works out what a cell may read: the system and what is exposed, less what is hidden.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use super::protocol::{Method, View};

/// Where a distribution keeps programs and libraries.
const SYSTEM: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/var/lib/ghc"];

/// What toolchains read under /etc. The rest of it may hold the machine's secrets.
const ETC: &[&str] = &[
    "ld.so.cache",
    "alternatives",
    "passwd",
    "group",
    "nsswitch.conf",
    "mime.types",
    "ssl/openssl.cnf",
    "crypto-policies",
    "fonts",
    "groff",
    "perl",
    "racket",
    "R",
];
const ETC_PREFIXES: &[&str] = &["java", "python3"];

/// The kernel's own limit on links in one path.
const MAX_LINKS: usize = 40;

/// Whether every cell can read `path`.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

/// The view for jobs that expose `exposed`. The `hidden` paths are real paths.
pub fn of(exposed: &[PathBuf], hidden: &[PathBuf], method: Method) -> View {
    let etc = Path::new("/etc");
    let versioned = etc.read_dir().into_iter().flatten().flatten().filter(|entry| {
        ETC_PREFIXES.iter().any(|prefix| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
    });
    let system = SYSTEM.iter().map(PathBuf::from).chain(ETC.iter().map(|name| etc.join(name)));
    let mut builder = Builder { hidden, paths: BTreeSet::new(), links: BTreeMap::new() };
    for path in system.chain(versioned.map(|entry| entry.path())).chain(exposed.iter().cloned()) {
        if let Some(real) = builder.resolve(&path, &mut 0) {
            builder.add(real);
        }
    }
    let Builder { paths, links, .. } = builder;
    let outermost = |path: &Path| !path.ancestors().skip(1).any(|above| paths.contains(above));
    // A mount reaches a path directly, whereas under Landlock each directory above it is searched.
    let searched = if method == Method::Namespaces { 1 } else { usize::MAX };
    let private = exposed.iter().any(|path| path.ancestors().take(searched).any(is_private));
    View {
        links: links
            .into_iter()
            .filter(|(link, _)| outermost(link))
            .map(|(link, to)| (link.into(), to.into()))
            .collect(),
        paths: paths.iter().filter(|path| outermost(path)).map(Into::into).collect(),
        private,
    }
}

/// Whether its mode keeps other users from reading or searching `path`.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| {
        let needed = if about.is_dir() { 0o005 } else { 0o004 };
        about.permissions().mode() & needed != needed
    })
}

struct Builder<'a> {
    hidden: &'a [PathBuf],
    paths: BTreeSet<PathBuf>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl Builder<'_> {
    /// The real path, noting each link on the way, since the cell needs those too.
    fn resolve(&mut self, path: &Path, followed: &mut usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            if !next.symlink_metadata().ok()?.is_symlink() {
                real = next;
                continue;
            }
            *followed += 1;
            let target = next.read_link().ok().filter(|_| *followed <= MAX_LINKS)?;
            real = self.resolve(&real.join(&target), followed)?;
            self.links.insert(next, target);
        }
        real.is_absolute().then_some(real)
    }

    /// Adds a real path. One that holds something hidden is replaced by its other entries.
    fn add(&mut self, path: PathBuf) {
        let is_root = path.parent().is_none();
        if !is_root && !self.hidden.iter().any(|hidden| hidden.starts_with(&path) && *hidden != path) {
            self.paths.insert(path);
            return;
        }
        for entry in path.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            let own = is_root && matches!(entry.file_name().to_str(), Some("proc" | "dev" | "sys" | "run"));
            if let Ok(target) = path.read_link() {
                self.links.insert(path, target);
            } else if !own && !self.hidden.contains(&path) {
                self.add(path);
            }
        }
    }
}
