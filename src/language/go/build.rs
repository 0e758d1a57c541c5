//! Building a program with Go's compiler and linker.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::entry::Entry;
use super::flags::Flags;
use super::library::{DRIVER, Library};
use super::source::{self, imports};
use crate::files::{File, Tree};
use crate::language::Stop;
use crate::language::compiled::{Project, STUB, Source, Workshop, is_rejection, kit, refuse_mention};
use crate::record::Reason;
use crate::sandbox::Area;

/// The most packages that a submission may have.
const MAX_PACKAGES: usize = 200;

/// How often files are added as they prove needed, before all the rest are.
const MAX_ROUNDS: usize = 20;

/// How the compiler says that a name has no definition.
static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+?):[\d:]+ .*(?:undefined: |field or method |missing method )(\w+)")
        .expect("it is valid")
});

struct Build<'b, 'r, 'a> {
    shop: &'b mut Workshop<'r, 'a>,
    project: &'b Project,
    library: Library,
    flags: Flags,
    /// The import path of each directory of the submission that is built, or being built.
    started: BTreeMap<PathBuf, String>,
    archives: Tree,
}

/// Builds the program that starts at `entry`.
pub fn program(shop: &mut Workshop, project: &Project, entry: &Entry) -> Result<File, Stop> {
    let mut flags = Flags::read(shop.flags)?;
    let sources = project.files.iter().filter(|source| !source.stem().ends_with("_test")).chain(entry.staff);
    let library = Library::covering(shop, sources.flat_map(imports))?;
    flags.tags.push(library.architecture.clone());
    flags.tags.extend((1..=minor(&library.version)).map(|minor| format!("go1.{minor}")));
    let mut build =
        Build { shop, project, library, flags, started: BTreeMap::new(), archives: Tree::default() };
    let main = build.main_package(entry)?;
    build.archives.insert("main.a", main);
    let arguments = [&["-s".into(), "-w".into()], &build.flags.link[..], &[kit("main.a")]].concat();
    build.run("link", arguments, Tree::default())
}

/// The 19 of `go1.19.8` or `1.19`.
fn minor(version: &str) -> u32 {
    version
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|part| part.parse().ok())
        .nth(1)
        .unwrap_or(0)
}

impl<'b> Build<'b, '_, '_> {
    fn files_in(&self, dir: &Path) -> Vec<&'b Source> {
        self.project.files.iter().filter(|source| source.dir() == dir && self.flags.admit(source)).collect()
    }

    /// Compiles the files under test, and then adds what the compiler finds that they lack. So a
    /// broken answer to another question costs nothing.
    fn main_package(&mut self, entry: &Entry<'b>) -> Result<File, Stop> {
        let package = |source: &'b Source| source::package(source).map_or("main", |name| source.of(name));
        let mut siblings = self.files_in(entry.anchor.dir());
        siblings.retain(|other| {
            other.path != entry.anchor.path && entry.staff.is_none_or(|staff| staff.path != other.path)
        });
        let (mut files, mut spare): (Vec<_>, Vec<_>) =
            siblings.into_iter().partition(|other| other.listed && package(other) == package(entry.anchor));
        files.push(entry.anchor);
        files.sort_by_key(|source| &source.path);
        if entry.is_imported(self.project) {
            (files, spare) = Default::default();
        }
        let mut implied = BTreeMap::<&Path, BTreeSet<&str>>::new();
        let mut rounds = 0;
        loop {
            let stop = match self.compile_main(entry, &files, &implied) {
                Err(stop) if is_rejection(&stop) => stop,
                built => return built,
            };
            let mut has_grown = false;
            for (_, [path, name]) in UNDEFINED.captures_iter(&stop.0.message).map(|found| found.extract()) {
                let defines =
                    |source: &Source| source::declared(source).iter().any(|(found, _)| *found == name);
                let is_bare =
                    |source: &Source| source::package(source).is_none() || imports(source).is_empty();
                let user =
                    files.iter().copied().find(|source| source.path.ends_with(path.trim_start_matches("./")));
                if files.iter().any(|source| defines(source)) && self.library.known_as(name).is_none() {
                    continue;
                } else if let Some(at) = spare.iter().position(|source| defines(source)) {
                    files.push(spare.remove(at));
                    has_grown = true;
                } else if let Some(user) = user.filter(|user| entry.implies_imports && is_bare(user))
                    && let Some(import) = self.library.known_as(name)
                {
                    has_grown |= implied.entry(&user.path).or_default().insert(import);
                }
            }
            if !has_grown {
                return Err(stop);
            }
            rounds += 1;
            if rounds == MAX_ROUNDS {
                files.append(&mut spare);
            }
        }
    }

    fn compile_main(
        &mut self,
        entry: &Entry,
        files: &[&Source],
        implied: &BTreeMap<&Path, BTreeSet<&str>>,
    ) -> Result<File, Stop> {
        let mut changed = Tree::default();
        let all: Vec<_> = files.iter().copied().chain(entry.staff).collect();
        for source in &all {
            let imports: Vec<_> = implied.get(&*source.path).into_iter().flatten().copied().collect();
            let edits = [source::join_main(source, &imports), entry.edits(source, files)].concat();
            changed.insert(&source.path, File::new(source.edited(edits)));
        }
        let stub = entry.stub.as_ref().map(|stub| {
            changed.insert(format!("{STUB}.go"), File::new(stub));
            format!("{STUB}.go")
        });
        self.compile("main", &all, stub, changed)
    }

    fn compile(
        &mut self,
        name: &str,
        files: &[&Source],
        stub: Option<String>,
        changed: Tree,
    ) -> Result<File, Stop> {
        refuse_mention(files.iter().copied(), DRIVER)?;
        for source in files {
            imports(source).into_iter().try_for_each(|import| self.provide(source.dir(), import))?;
        }
        let mut arguments: Vec<_> =
            ["-p", name, "-complete", "-dwarf=false", "-pack", "-trimpath", &Area::Work.dir()]
                .map(String::from)
                .into();
        // The version in `go.mod` decides, among other things, whether a loop's variable is shared.
        let wanted =
            files.first().and_then(|source| source::module_setting(self.project, source.dir(), "go"));
        let older = wanted
            .map(|(version, _)| minor(&version))
            .filter(|it| (1..minor(&self.library.version)).contains(it));
        arguments.extend(older.map(|minor| format!("-lang=go1.{minor}")));
        arguments.extend(self.flags.compile.iter().cloned());
        arguments.extend(files.iter().map(|source| source.argument()).chain(stub));
        self.run("compile", arguments, changed)
    }

    /// Builds `import` if it is one of the submission's own packages. If not, or if it is part of
    /// a cycle, the compiler reports it at the line that imports it.
    fn provide(&mut self, from: &Path, import: &str) -> Result<(), Stop> {
        if import.contains('\\') {
            // Escapes could spell the driver's path.
            return Err(Stop::new(Reason::CompileError, format!("the import path {import} has a backslash")));
        }
        let is_own = !self.library.has(import) && !import.contains(['=', '\n']);
        let Some(dir) = source::locate(self.project, from, import).filter(|_| is_own) else { return Ok(()) };
        let files = self.files_in(&dir);
        if files.is_empty() || self.started.contains_key(&dir) {
            return Ok(());
        }
        let archive = format!("{}.a", self.started.len());
        self.started.insert(dir, import.into());
        if self.started.len() > MAX_PACKAGES {
            return Err(Stop::new(
                Reason::CompileError,
                format!("the code has over {MAX_PACKAGES} packages"),
            ));
        }
        let built = self.compile(import, &files, None, self.project.recoded());
        let built = built.inspect_err(|_| self.started.retain(|_, known| known != import))?;
        self.archives.insert(&archive, built);
        self.library.config += &format!("packagefile {import}={}\n", kit(&archive));
        Ok(())
    }

    fn run(&mut self, tool: &str, arguments: Vec<String>, changed: Tree) -> Result<File, Stop> {
        let mut given = self.archives.clone();
        given.insert("importcfg", File::new(&self.library.config));
        let command =
            [self.library.tool(tool), "-importcfg".into(), kit("importcfg"), "-o".into(), kit("built")];
        let mut job = self.shop.job(command.into_iter().chain(arguments).collect(), changed, given);
        self.library.entry.attach(&mut job);
        // Most builds end before a collection could pay for itself.
        job.env.extend([("GOGC".into(), "off".into()), ("GOMEMLIMIT".into(), "512MiB".into())]);
        self.shop.make(job, "built")
    }
}
