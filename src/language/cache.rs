//! A per-user cache of what is built from our own sources and a toolchain, and from nothing else.
//!
//! A [`Recipe`] runs in the sandbox with no student's file present, so nothing of a student's can
//! enter an entry. Where the cache cannot be written, the entry is held in memory for the run.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use crate::files::Tree;
use crate::judge;
use crate::language::{MB, Run, Stop, Toolchain};
use crate::record::Reason;
use crate::sandbox::{Area, Job, Limits, Start};

/// A recipe is ours, so the test's `build-timeout` does not apply to it.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(600), memory: 4096 * MB, output: 8 * MB };

/// An entry that has not been used for this long is removed when another is added.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Lists an entry's files, so that one which a disk cleaner has thinned is built again.
const MANIFEST: &str = ".manifest";

/// How to build an entry. Every field is part of its key.
#[derive(Clone, Debug)]
pub struct Recipe<'a> {
    /// What it is, such as `java-driver`: a file name.
    pub name: &'a str,
    /// What builds it.
    pub toolchain: &'a Toolchain,
    /// Our own files, which make the working directory.
    pub sources: Tree,
    /// Variables for the commands.
    pub env: Vec<(String, String)>,
    /// Run in order. Each must exit with 0, and finds the files that those before it made.
    pub commands: Vec<Vec<String>>,
}

/// A recipe's sources, and every file that its commands left beside them.
#[derive(Clone, Debug)]
pub struct Prebuilt {
    name: String,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    Disk(&'static Path),
    Memory(Arc<Tree>),
}

impl Prebuilt {
    /// Lets `job` read the entry.
    pub fn attach(&self, job: &mut Job) {
        match &self.store {
            Store::Disk(_) => expose(job),
            Store::Memory(tree) => job.layers.push((Area::Kit, tree.clone())),
        }
    }

    /// The entry's directory, for an argument or an environment value.
    pub fn dir(&self) -> String {
        match &self.store {
            Store::Disk(root) => root.join(&self.name).to_string_lossy().into_owned(),
            Store::Memory(_) => Area::Kit.path(&self.name),
        }
    }

    /// The entry's directory, for the content of a file that is read in the working directory.
    pub fn dir_from_work(&self) -> String {
        match &self.store {
            Store::Disk(_) => self.dir(),
            Store::Memory(_) => format!("../kit/{}", self.name),
        }
    }

    /// The path of one of its files, for an argument or an environment value.
    pub fn path(&self, file: &str) -> String {
        format!("{}/{file}", self.dir())
    }

    /// The content of one of its files.
    pub fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let path = Path::new(&self.name).join(file);
        match &self.store {
            Store::Disk(root) => fs::read(root.join(path)),
            Store::Memory(tree) => Ok(tree.get(path).ok_or(io::ErrorKind::NotFound)?.bytes.to_vec()),
        }
    }
}

impl Recipe<'_> {
    /// Finds the entry, or builds it. A failure is our error. It hashes the sources, so call it
    /// once for a build or a server rather than once for a case.
    pub fn get(&self, run: &mut Run) -> Result<Prebuilt, Stop> {
        let name = self.entry_name();
        run.shared.get(name.clone(), || {
            if let Some(root) = root().filter(|root| is_whole(&root.join(&name))) {
                return Ok(Prebuilt { name, store: Store::Disk(root) });
            }
            let tree = self.build(run)?;
            let store = match root().filter(|root| publish(root, &name, &tree).is_ok()) {
                Some(root) => Store::Disk(root),
                None => {
                    let files =
                        tree.files.into_iter().map(|(path, file)| (Path::new(&name).join(path), file));
                    Store::Memory(Arc::new(files.collect()))
                }
            };
            Ok(Prebuilt { name, store })
        })
    }

    fn entry_name(&self) -> String {
        let key = (self.toolchain.identity(), self.sources.digest(), &self.env, &self.commands);
        format!("{}-{}", self.name, &blake3::hash(format!("{key:?}").as_bytes()).to_hex()[..32])
    }

    fn build(&self, run: &mut Run) -> Result<Tree, Stop> {
        let mut tree = self.sources.clone();
        for command in &self.commands {
            let mut job = Job::new(Start::Exec(command.clone()), LIMITS);
            job.env.clone_from(&self.env);
            job.exposed.clone_from(&self.toolchain.exposed);
            job.layers.push((Area::Work, Arc::new(tree.clone())));
            job.collect.push((Area::Work, PathBuf::new()));
            let outcome = run.execute(&job)?;
            if let Some(failure) = judge::ending(&outcome, Some(0)) {
                let printed = judge::excerpt(&[outcome.stdout, outcome.stderr].concat());
                let program = self.toolchain.command();
                let message =
                    format!("{program} could not build {}: {}\n{printed}", self.name, failure.message);
                return Err(Stop::new(Reason::System, message.trim_end()));
            }
            tree.overlay(&outcome.files);
        }
        Ok(tree)
    }
}

/// Lets `job` read the whole cache, so that jobs which use different entries can share a cell.
pub(super) fn expose(job: &mut Job) {
    if let Some(root) = root().filter(|root| !job.exposed.iter().any(|path| path == root)) {
        job.exposed.push(root.into());
    }
}

/// Whether entries outlast the run. What pays off only over several runs should check this first.
pub fn persists() -> bool {
    root().is_some_and(|root| rustix::fs::access(root, rustix::fs::Access::WRITE_OK).is_ok())
}

fn root() -> Option<&'static Path> {
    static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let create = || {
        let base = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
        let root = base.join("runtests/built");
        fs::create_dir_all(&root).ok()?;
        // Jobs may run as another user. This fails on someone else's folder, which we must not trust.
        fs::set_permissions(&root, Permissions::from_mode(0o755)).ok()?;
        root.canonicalize().ok()
    };
    ROOT.get_or_init(create).as_deref()
}

/// Whether the entry has all its files. If so, it is marked as used.
fn is_whole(entry: &Path) -> bool {
    let Ok(manifest) = fs::read_to_string(entry.join(MANIFEST)) else { return false };
    let present = |line: &str| {
        let (size, path) = line.split_once(' ').unwrap_or_default();
        entry.join(path).metadata().is_ok_and(|found| size.parse() == Ok(found.len()))
    };
    let whole = manifest.lines().all(present);
    if whole {
        // At worst it is removed early and built again.
        let _ = fs::File::open(entry).and_then(|dir| dir.set_modified(SystemTime::now()));
    }
    whole
}

fn publish(root: &Path, name: &str, tree: &Tree) -> io::Result<()> {
    remove_unused(root)?;
    let draft = tempfile::Builder::new().prefix("draft-").tempdir_in(root)?;
    let mut manifest = String::new();
    for (path, file) in &tree.files {
        write(&draft.path().join(path), &file.bytes, if file.executable { 0o755 } else { 0o644 })?;
        manifest += &format!("{} {}\n", file.bytes.len(), path.display());
    }
    write(&draft.path().join(MANIFEST), manifest.as_bytes(), 0o644)?;
    for dir in
        walkdir::WalkDir::new(draft.path()).into_iter().filter_entry(|entry| entry.file_type().is_dir())
    {
        fs::set_permissions(dir?.path(), Permissions::from_mode(0o755))?;
    }
    let entry = root.join(name);
    if entry.exists() && !is_whole(&entry) {
        fs::remove_dir_all(&entry)?;
    }
    // Another run may have published the same entry meanwhile.
    fs::rename(draft.path(), &entry).or_else(|error| if is_whole(&entry) { Ok(()) } else { Err(error) })
}

fn write(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    file.set_permissions(Permissions::from_mode(mode))
}

fn remove_unused(root: &Path) -> io::Result<()> {
    for entry in fs::read_dir(root)?.flatten() {
        let used = entry.metadata().and_then(|found| found.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            // Another run may be removing it too.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}
