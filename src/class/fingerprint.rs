//! Hashes of all that a test's result depends on, apart from the submission.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{digest, hex};
use crate::files::{self, Tree};
use crate::language::Tool;
use crate::options::Kind;
use crate::sexp;
use crate::suite::{Plan, Test};

/// Variables that change how a result is scored or shown, not what it is, unless a staff program
/// reads them. It cannot without spelling their names.
const SCORING: [&str; 8] =
    ["value", "worth", "desc", "hint", "requires", "visibility", "assign", "verbosity"];

/// What one test's result depends on.
#[derive(Clone, Debug)]
pub struct Print {
    /// The suite's part, by content. Moving or copying the suite leaves it the same.
    pub test: String,
    /// This machine's part: runtests itself, the toolchain and exposed directories.
    pub machine: String,
}

/// Some files' hash, and the [`SCORING`] names that occur in them.
#[derive(Clone, Default)]
struct Content {
    hash: String,
    mentions: BTreeSet<&'static str>,
}

impl Content {
    fn of(tree: &Tree) -> Self {
        let occurs = |name: &&str| {
            tree.files.values().any(|file| memchr::memmem::find(&file.bytes, name.as_bytes()).is_some())
        };
        Self { hash: hex(tree.digest()), mentions: SCORING.into_iter().filter(occurs).collect() }
    }
}

/// Works out prints, reading each file and probing each toolchain once.
pub struct Printer<'a> {
    plan: &'a Plan,
    /// Directories that tests cannot see, even within an exposed one.
    private: Vec<PathBuf>,
    provided: Content,
    contents: HashMap<PathBuf, Content>,
    trees: HashMap<*const Tree, Content>,
    stamps: HashMap<PathBuf, String>,
    toolchains: HashMap<(Tool, Option<PathBuf>), String>,
    ignored: HashMap<&'a Path, Vec<&'a PathBuf>>,
}

impl<'a> Printer<'a> {
    pub fn new(plan: &'a Plan, private: &[&Path]) -> Self {
        let private = private.iter().copied().chain([plan.assignment.root.as_path()]);
        let mut ignored = HashMap::<_, Vec<_>>::new();
        plan.ignored
            .iter()
            .for_each(|path| ignored.entry(path.parent().unwrap_or(path)).or_default().push(path));
        Self {
            plan,
            private: private.filter_map(|path| path.canonicalize().ok()).collect(),
            provided: Content::of(&plan.assignment.provided),
            contents: HashMap::new(),
            trees: HashMap::new(),
            stamps: HashMap::new(),
            toolchains: HashMap::new(),
            ignored,
        }
    }

    /// A print for each test of the plan.
    pub fn prints(&mut self) -> Vec<Print> {
        let ourselves = std::env::current_exe().map(|path| self.stamp(&path)).unwrap_or_default();
        let (plan, mut sequences) = (self.plan, HashMap::new());
        let print = |test: &'a Test| {
            let mut own = self.suite_part(test);
            for sequence in test.cases.iter().filter_map(|case| case.sequence.as_ref()) {
                let before = sequences.entry(sequence).or_insert_with(String::new);
                own = digest(&(own, &*before, &test.info.requires));
                before.clone_from(&own);
            }
            Print { test: own, machine: digest(&(&ourselves, self.machine_part(test))) }
        };
        plan.tests.iter().map(print).collect()
    }

    /// A hash of what shapes a marksheet, besides the marks and the submission.
    pub fn presentation(&mut self) -> String {
        let assignment = &self.plan.assignment;
        let files = ["mark-scheme", "computeMarks-postprocess"].map(|name| assignment.root.join(name));
        let hashes = files.map(|path| self.content(&path).hash);
        digest(&(hashes, &assignment.name, format!("{:?}", assignment.config)))
    }

    fn suite_part(&mut self, test: &Test) -> String {
        let (state, settings) = (&test.state, &test.state.settings);
        let checker =
            settings.diff.as_ref().filter(|checker| checker.in_suite).map(|checker| &checker.program);
        let definition = test.language.as_ref().and_then(|language| language.config().definition.as_ref());

        let mut paths: Vec<&PathBuf> = state.files.values().map(|file| &file.path).collect();
        paths.extend(test.cases.iter().flat_map(|case| [&case.input, &case.output]).flatten());
        paths.extend(test.cases.iter().flat_map(|case| &case.helpers));
        paths.extend(settings.output_files.iter().map(|(_, expected)| expected));
        paths.extend(settings.unit.iter().chain(checker).chain(definition));
        if !matches!(state.kind, Kind::Program | Kind::Function | Kind::Manual) {
            // Staff's code may include or read a file that lies beside it.
            let above = state.dir.ancestors().take(state.depth + 1);
            paths.extend(above.filter_map(|dir| self.ignored.get(dir)).flatten());
        }
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut contents: Vec<_> = paths.iter().map(|path| (name(path), self.content(path))).collect();
        if state.kind == Kind::External {
            let levels = state.files.get("test.exe").map_or(0, |program| state.depth - program.depth);
            for dir in state.dir.ancestors().take(levels + 1) {
                let read = || own_files(dir).map(|tree| Content::of(&tree)).unwrap_or_default();
                contents
                    .push((String::new(), self.contents.entry(dir.to_owned()).or_insert_with(read).clone()));
            }
        }
        for tree in &settings.files {
            let content = self.trees.entry(Arc::as_ptr(tree)).or_insert_with(|| Content::of(tree));
            contents.push((String::new(), content.clone()));
        }
        contents.push((String::new(), self.provided.clone()));

        let has_staff_program = checker.is_some() || state.kind == Kind::External;
        let is_read = |name: &str| {
            let mentioned = || contents.iter().any(|(_, content)| content.mentions.contains(name));
            !SCORING.contains(&name) || definition.is_some() || (has_staff_program && mentioned())
        };
        let forms = state.forms.iter().filter(|(name, _)| is_read(name)).flat_map(|(_, forms)| forms);
        let forms: Vec<(_, Vec<_>)> = forms
            .map(|form| (&form.name, form.values.iter().map(|value| value.span.text()).collect()))
            .collect();
        let assignment = &state.assignment;
        let variables = [
            ("value", test.info.value.to_string()),
            ("assign", assignment.name.clone()),
            ("verbosity", assignment.verbosity.to_string()),
        ];
        let variables = variables.map(|(name, text)| is_read(name).then_some(text));
        let cases: Vec<_> = test.cases.iter().map(|case| (&case.name, case.output.is_some())).collect();
        let hashes: Vec<_> = contents.iter().map(|(name, content)| (name, &content.hash)).collect();
        let model = assignment.config.model.as_ref().filter(|_| state.kind == Kind::Function);
        digest(&(forms, variables, cases, hashes, model, &settings.forbid, format!("{:?}", state.kind)))
    }

    fn machine_part(&mut self, test: &Test) -> Vec<String> {
        let settings = &test.state.settings;
        let checker =
            settings.diff.iter().filter(|checker| !checker.in_suite).map(|checker| checker.program.clone());
        let commands = [&settings.build, &settings.run].into_iter().filter_map(|command| command.first());
        let programs = checker.chain(commands.map(PathBuf::from)).chain(settings.toolchain.clone());
        // A relative path with a slash is the student's file, and not ours to look for.
        let programs = programs.filter(|program| program.is_absolute() || program.iter().count() == 1);
        let found = programs.filter_map(|program| which::which(program).ok());
        let paths = found.chain(settings.expose.iter().chain(&settings.classpath).cloned());
        let mut parts: Vec<_> = paths.map(|path| self.stamp(&path)).collect();
        if let Some(tool) = test.language.as_ref().and_then(|language| language.config().tool) {
            let identity =
                || tool.find(settings.toolchain.as_deref()).map(|found| found.identity()).unwrap_or_default();
            parts.push(
                self.toolchains.entry((tool, settings.toolchain.clone())).or_insert_with(identity).clone(),
            );
        }
        parts
    }

    /// A file or directory of the suite. One that cannot be read makes its test an error, which is
    /// always run again.
    fn content(&mut self, path: &Path) -> Content {
        let read = || staff_tree(path).map(|tree| Content::of(&tree)).unwrap_or_default();
        self.contents.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The names, sizes and times of what may be far too large to read on every run.
    fn stamp(&mut self, path: &Path) -> String {
        let is_seen = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !(entry.file_name() == "__pycache__"
                    || self.private.iter().any(|ours| ours == entry.path()))
        };
        let walk = || {
            let mut hasher = blake3::Hasher::new();
            let real = path.canonicalize().unwrap_or_default();
            for entry in
                walkdir::WalkDir::new(real).sort_by_file_name().into_iter().filter_entry(is_seen).flatten()
            {
                if let Some(file) = entry.path().metadata().ok().filter(|found| !found.is_dir()) {
                    let facts = (
                        entry.path(),
                        file.len(),
                        file.mtime_nsec(),
                        file.mtime(),
                        file.ctime_nsec(),
                        file.ctime(),
                    );
                    hasher.update(format!("{facts:?}").as_bytes());
                }
            }
            hex(hasher.finalize())
        };
        self.stamps.entry(path.to_owned()).or_insert_with(walk).clone()
    }
}

fn staff_tree(path: &Path) -> io::Result<Tree> {
    let mut tree = Tree::default();
    if path.ends_with("test.ss") || path.ends_with("test.rkt") {
        tree.insert("script", files::File::new(without_scoring(path)?));
    } else {
        tree.add_staff_path(path, "file".as_ref())?;
    }
    Ok(tree)
}

/// The files directly in `dir`, less the options, which count as forms so that a new `value` reruns nothing.
fn own_files(dir: &Path) -> io::Result<Tree> {
    let mut tree = Tree::default();
    for entry in dir.read_dir()? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.is_file()
            && name != "options.ss"
            && name != "options.rkt"
            && !files::is_litter(&name.to_string_lossy())
        {
            tree.insert(name, files::File::read(&path)?);
        }
    }
    Ok(tree)
}

/// A Racket script's expressions and options, less those that only score it.
fn without_scoring(path: &Path) -> io::Result<Vec<u8>> {
    let Ok(forms) = sexp::read_file(path) else { return std::fs::read(path) };
    let Some(first) = forms.first() else { return std::fs::read(path) };
    let head = |form: &sexp::Datum| Some(SCORING.contains(&form.list()?.first()?.symbol()?));
    let kept = forms.iter().filter(|form| head(form) != Some(true)).map(|form| form.span.text());
    let header = &first.span.source.text[..first.span.range.start];
    Ok([header].into_iter().chain(kept).collect::<Vec<_>>().join("\n").into_bytes())
}
