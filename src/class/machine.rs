//! What a result owes to the machine: runtests itself, toolchains, and files outside the suite.
//!
//! These can be far too large to read on every run, so they go by name, size and time.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{digest, hex};
use crate::language::Tool;
use crate::options::Kind;
use crate::sandbox::{Confinement, SYSTEM_PATH};
use crate::suite::Test;

/// Works out the machine's part of each test's print, looking at each file and toolchain once.
pub struct Machine {
    /// Directories that tests cannot see, even within an exposed one.
    private: Vec<PathBuf>,
    /// Our own program, and whether it confines.
    ourselves: String,
    /// When a program was last installed, upgraded or removed.
    system_programs: String,
    stamps: HashMap<PathBuf, String>,
    toolchains: HashMap<(Tool, Option<PathBuf>), String>,
}

impl Machine {
    pub fn new(private: &[&Path], confinement: Confinement) -> Self {
        let system: Vec<_> = SYSTEM_PATH.split(':').map(|dir| facts(dir.as_ref())).collect();
        Self {
            private: private.iter().filter_map(|path| path.canonicalize().ok()).collect(),
            ourselves: format!("{confinement:?} {}", facts("/proc/self/exe".as_ref())),
            system_programs: digest(&system),
            stamps: HashMap::new(),
            toolchains: HashMap::new(),
        }
    }

    /// A hash that changes when anything outside the suite that `test` uses does.
    pub fn print(&mut self, test: &Test) -> String {
        let (settings, assignment) = (&test.state.settings, &test.state.assignment);
        let checker =
            settings.diff.iter().filter(|checker| !checker.in_suite).map(|checker| checker.program.clone());
        let commands = [&settings.build, &settings.run].into_iter().filter_map(|command| command.first());
        // A relative path with a slash is the student's file, and not ours to look for.
        let programs = checker.chain(commands.map(PathBuf::from));
        let programs = programs.filter(|program| program.is_absolute() || program.iter().count() == 1);
        let mut paths: Vec<_> = programs.filter_map(|program| which::which(program).ok()).collect();
        paths.extend(settings.expose.iter().chain(&settings.classpath).cloned());
        if test.state.kind == Kind::Function {
            // The code that is judged may be a model's reply, which staff can edit or delete.
            paths.extend(assignment.replies.iter().cloned().chain([assignment.root.join("replies")]));
        }
        let mut parts: Vec<_> = paths.iter().map(|path| self.stamp(path)).collect();

        let config = test.language.as_ref().map(|language| language.config());
        let tool = config.and_then(|config| config.tool);
        parts.push(self.toolchain(tool.unwrap_or(Tool::ANY), settings.toolchain.as_deref()));
        let runs_anything = config.is_some_and(|config| tool.is_none() || config.definition.is_some());
        if runs_anything || settings.diff.is_some() || settings.memcheck.is_some() {
            parts.push(self.system_programs.clone());
        }
        digest(&(&self.ourselves, parts))
    }

    fn toolchain(&mut self, tool: Tool, chosen: Option<&Path>) -> String {
        let key = (tool, chosen.map(Path::to_owned));
        if let Some(known) = self.toolchains.get(&key) {
            return known.clone();
        }
        let Ok(found) = tool.find(chosen) else { return String::new() };
        // A course's own environment, unlike the system's, is apt to be edited in place.
        let prefix = found.program.ancestors().nth(2).filter(|_| chosen.is_some());
        let own = found.exposed.iter().filter(|path| prefix.is_some_and(|prefix| path.starts_with(prefix)));
        let stamps: Vec<_> = own.chain([&found.program]).map(|path| self.stamp(path)).collect();
        self.toolchains.entry(key).or_insert(digest(&(found.identity(), stamps))).clone()
    }

    /// The names, sizes and times of a file, or of all the files in a directory.
    fn stamp(&mut self, path: &Path) -> String {
        let is_seen = |entry: &walkdir::DirEntry| {
            let is_private = || self.private.iter().any(|ours| ours == entry.path());
            entry.depth() == 0 || !(entry.file_name() == "__pycache__" || is_private())
        };
        let walk = || {
            let mut hasher = blake3::Hasher::new();
            let walk = walkdir::WalkDir::new(path.canonicalize().unwrap_or_default()).sort_by_file_name();
            let entries = walk.into_iter().filter_entry(is_seen).flatten();
            for entry in entries.filter(|entry| !entry.file_type().is_dir()) {
                hasher.update(facts(entry.path()).as_bytes());
            }
            hex(hasher.finalize())
        };
        self.stamps.entry(path.to_owned()).or_insert_with(walk).clone()
    }
}

/// The change time is there because `cp -p` and `rsync` can put the other back.
fn facts(path: &Path) -> String {
    let about = path.metadata().ok();
    let about = about.map(|it| (it.len(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()));
    format!("{path:?} {about:?}")
}
