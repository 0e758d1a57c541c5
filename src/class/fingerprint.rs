//! Hashes of all that a test's result depends on, apart from the submission.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::machine::Machine;
use super::{digest, hex};
use crate::files::{self, Tree};
use crate::options::{Kind, State};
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
    /// This machine's part: see [`Machine`].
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

/// Works out prints, reading each file once.
pub struct Printer<'a> {
    plan: &'a Plan,
    machine: Machine,
    provided: Content,
    contents: HashMap<PathBuf, Content>,
    /// By directory, and whether its options are included.
    directories: HashMap<(PathBuf, bool), Content>,
    trees: HashMap<*const Tree, Content>,
    ignored: HashMap<&'a Path, Vec<&'a PathBuf>>,
}

impl<'a> Printer<'a> {
    pub fn new(plan: &'a Plan, machine: Machine) -> Self {
        let mut ignored = HashMap::<_, Vec<_>>::new();
        plan.ignored
            .iter()
            .for_each(|path| ignored.entry(path.parent().unwrap_or(path)).or_default().push(path));
        Self {
            plan,
            machine,
            provided: Content::of(&plan.assignment.provided),
            contents: HashMap::new(),
            trees: HashMap::new(),
            directories: HashMap::new(),
            ignored,
        }
    }

    /// A print for each test of the plan.
    pub fn prints(&mut self) -> Vec<Print> {
        let (plan, mut sequences) = (self.plan, HashMap::new());
        let print = |test: &'a Test| {
            let mut own = self.suite_part(test);
            for sequence in test.cases.iter().filter_map(|case| case.sequence.as_ref()) {
                let before = sequences.entry(sequence).or_insert_with(String::new);
                own = digest(&(own, &*before, &test.info.requires));
                before.clone_from(&own);
            }
            Print { test: own, machine: self.machine.print(test) }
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

        let required = test.language.as_ref().map(|language| language.required_files()).unwrap_or_default();

        let required = [required, unit_neighbours(state)].concat();

        let mut paths: Vec<&PathBuf> = state.files.values().map(|file| &file.path).collect();
        paths.extend(test.cases.iter().flat_map(|case| [&case.input, &case.output]).flatten());
        paths.extend(test.cases.iter().flat_map(|case| &case.helpers));
        paths.extend(settings.output_files.iter().map(|(_, expected)| expected));
        paths.extend(settings.unit.iter().chain(checker).chain(definition).chain(&required));
        if !matches!(state.kind, Kind::Program | Kind::Function | Kind::Manual) {
            // Staff's code may include or read a file that lies beside it.
            let above = state.dir.ancestors().take(state.depth + 1);
            paths.extend(above.filter_map(|dir| self.ignored.get(dir)).flatten());
        }
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut contents: Vec<_> = paths.iter().map(|path| (name(path), self.content(path))).collect();
        // A custom language may add up files and options that the state table lets a deeper one replace.
        let is_custom = definition.is_some();
        let levels = match state.files.get("test.exe") {
            _ if is_custom => state.depth + 1,
            Some(program) if state.kind == Kind::External => state.depth - program.depth + 1,
            _ => 0,
        };
        for dir in state.dir.ancestors().take(levels) {
            let read = || own_files(dir, is_custom).map(|tree| Content::of(&tree)).unwrap_or_default();
            let content = self.directories.entry((dir.to_owned(), is_custom)).or_insert_with(read);
            contents.push((String::new(), content.clone()));
        }
        for tree in settings.files.iter().chain(settings.diff.iter().map(|checker| &checker.files)) {
            let content = self.trees.entry(Arc::as_ptr(tree)).or_insert_with(|| Content::of(tree));
            contents.push((String::new(), content.clone()));
        }
        contents.push((String::new(), self.provided.clone()));

        let has_staff_program = settings.diff.is_some() || state.kind == Kind::External;
        let is_read = |name: &str| {
            let mentioned = || contents.iter().any(|(_, content)| content.mentions.contains(name));
            !SCORING.contains(&name) || is_custom || (has_staff_program && mentioned())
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

    /// A file or directory of the suite. One that cannot be read makes its test an error, which is
    /// always run again.
    fn content(&mut self, path: &Path) -> Content {
        let read = || staff_tree(path).map(|tree| Content::of(&tree)).unwrap_or_default();
        self.contents.entry(path.to_owned()).or_insert_with(read).clone()
    }
}

/// What Python unit tests may use without naming it: the modules beside them, wherever they are
/// kept, and the solution, with which they may have to be listed.
fn unit_neighbours(state: &State) -> Vec<PathBuf> {
    let is_python = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "py");
    let tests = state.settings.unit.iter().filter(|path| is_python(path));
    let dirs: BTreeSet<_> = tests.filter_map(|path| path.parent()).collect();
    let entries = dirs.iter().flat_map(|dir| dir.read_dir().into_iter().flatten().flatten());
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(is_python).collect();
    paths.sort();
    paths.extend((!dirs.is_empty()).then(|| state.assignment.root.join("solution")));
    paths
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

/// The files directly in `dir`. Options count as forms too, so without them a new `value` reruns nothing.
fn own_files(dir: &Path, with_options: bool) -> io::Result<Tree> {
    let mut tree = Tree::default();
    for entry in dir.read_dir()? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.is_file()
            && (with_options || (name != "options.ss" && name != "options.rkt"))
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
