//! Staff's side of a unit test: its files, and the framework that they are written for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::super::{paths, text};
use super::listing::is_python;
use crate::files::{self, File, Tree};
use crate::language::syntax::{self, Grammar, Node};
use crate::options::{State, normalize};
use crate::value::Value;

const CONFTEST: &str = "conftest.py";
/// Where pytest's settings may be, in the order that it looks.
const CONFIGS: [&str; 5] = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

/// Whether a file of the hierarchy goes with the pytest files in and below its directory.
pub fn is_support(file: &Path) -> bool {
    CONFIGS.iter().chain([&CONFTEST]).any(|name| file.ends_with(name))
}

pub struct Staff {
    /// `pytest` or `unittest`.
    pub framework: &'static str,
    /// Whether staff's files have no say in how pytest starts, so that one start serves every student.
    pub starts_ahead: bool,
    /// The test files, by their paths in the working directory.
    pub tests: Vec<PathBuf>,
    /// Those files and what goes with them, to be laid over the student's.
    pub tree: Arc<Tree>,
    /// Where those are on disk.
    pub sources: Vec<PathBuf>,
    config: PathBuf,
}

impl Staff {
    pub fn read(state: &State) -> Result<Self, String> {
        let provided = &state.assignment.provided;
        let mut laid = Tree::default();
        [provided].into_iter().chain(&state.settings.files).for_each(|tree| laid.overlay(tree));
        let provided_dir = normalize(&state.assignment.root.join("provided"));
        let (mut tree, mut tests, mut sources) = (Tree::default(), Vec::new(), Vec::new());
        for source in &state.settings.unit {
            let name = Path::new(source.file_name().unwrap_or_default());
            let normal = normalize(source);
            let path = normal.strip_prefix(&provided_dir).unwrap_or(name);
            if !is_python(path) {
                return Err(format!("{} is not a Python file", name.display()));
            }
            if tests.iter().any(|other| other == path) {
                return Err(format!("two of these files are named {}", name.display()));
            }
            tests.push(path.to_owned());
            sources.extend(add(&mut tree, source, path, &state.settings.loadcode)?);
        }
        for (name, file) in state.files.iter().filter(|(name, _)| is_support(Path::new(name))) {
            sources.extend(add(&mut tree, &file.path, Path::new(name), &state.settings.loadcode)?);
        }
        // The tests may be kept outside the hierarchy.
        for (source, path) in state.settings.unit.iter().zip(&tests) {
            let (source, path) = (source.with_file_name(CONFTEST), path.with_file_name(CONFTEST));
            if source.is_file() && tree.get(&path).is_none() {
                sources.extend(add(&mut tree, &source, &path, &state.settings.loadcode)?);
            }
        }
        tests.retain(|path| !is_support(path));
        laid.overlay(&tree);

        let conftests: BTreeSet<_> = tests
            .iter()
            .flat_map(|test| test.ancestors().skip(1))
            .map(|folder| folder.join(CONFTEST))
            .collect();
        let python = || laid.files.iter().filter(|(path, _)| is_python(path)).map(|(_, file)| &file.bytes);
        let pytest = conftests.iter().any(|path| laid.get(path).is_some())
            || !python().any(|bytes| files::decode(bytes).contains("unittest"))
            || tree
                .files
                .iter()
                .any(|(path, file)| is_python(path) && needs_pytest(file, tests.contains(path)));
        let has_hooks = conftests.iter().filter_map(|path| laid.get(path)).any(may_have_hooks);
        // pytest would take a student's conftest.py for a part of the tests.
        for path in conftests.into_iter().filter(|path| pytest && laid.get(path).is_none()) {
            tree.insert(path, File::new(""));
        }
        let config =
            CONFIGS.iter().find(|name| laid.get(name).is_some()).map(PathBuf::from).unwrap_or_default();
        Ok(Self {
            framework: if pytest { "pytest" } else { "unittest" },
            starts_ahead: !has_hooks && config.as_os_str().is_empty(),
            tests,
            tree: Arc::new(tree),
            sources,
            config,
        })
    }

    /// For the driver: pytest's settings, staff's Python files, and the student's files under test.
    pub fn layout(&self, state: &State, under_test: &[PathBuf]) -> Value {
        let trees = [&state.assignment.provided].into_iter().chain(&state.settings.files);
        let staff = trees.flat_map(|tree| tree.files.keys()).filter(|path| is_python(path));
        Value::List(vec![text(&self.config), paths(staff), paths(under_test)])
    }
}

/// Every hook's name starts with `pytest_`, as does that of the list of plugins.
fn may_have_hooks(conftest: &File) -> bool {
    let text = files::decode(&conftest.bytes);
    text.contains("pytest_") || text.split("import").skip(1).any(|rest| rest.trim_start().starts_with('*'))
}

pub fn is_glob(name: &str) -> bool {
    name.contains(['*', '?', '[', '{'])
}

/// Patterns for the top-level modules that `loadcode` could name. With no `loadcode`, that is any.
pub fn student_modules(loadcode: &[String]) -> Vec<String> {
    let parts = loadcode.iter().flat_map(|name| [name.split('/').next(), name.rsplit('/').next()]).flatten();
    let patterns = parts.map(|part| if part.contains('{') { "*" } else { part.trim_end_matches(".py") });
    patterns.chain(loadcode.is_empty().then_some("*")).map(str::to_owned).collect()
}

/// Adds a file, and the helper modules beside it that it imports. One that could be the student's
/// is left out, since it may be a solution. Returns the files that were read.
fn add(tree: &mut Tree, source: &Path, path: &Path, loadcode: &[String]) -> Result<Vec<PathBuf>, String> {
    let theirs = student_modules(loadcode);
    let theirs: Vec<_> = theirs.iter().filter_map(|pattern| globset::Glob::new(pattern).ok()).collect();
    let (mut due, mut added) = (vec![(source.to_owned(), path.to_owned())], Vec::new());
    while let Some((source, path)) = due.pop() {
        let file = File::new(files::read_staff_data(&source).map_err(|error| error.to_string())?);
        for module in if is_python(&path) { imports(&file) } else { Vec::new() } {
            let name = format!("{module}.py");
            let (source, path) = (source.with_file_name(&name), path.with_file_name(&name));
            let is_helper =
                source.is_file() && !theirs.iter().any(|glob| glob.compile_matcher().is_match(&module));
            if is_helper && tree.get(&path).is_none() {
                due.push((source, path));
            }
        }
        tree.insert(path, file);
        added.push(source);
    }
    Ok(added)
}

/// The top-level modules that a file imports.
fn imports(file: &File) -> Vec<String> {
    let source = files::decode(&file.bytes);
    let Ok(tree) = Grammar::Python.parse(&source) else { return Vec::new() };
    let statements = syntax::walk(tree.root_node()).map(|visit| visit.node);
    let modules = statements.flat_map(|node| match node.kind() {
        "import_statement" => syntax::children(node),
        "import_from_statement" => node.child_by_field_name("module_name").into_iter().collect(),
        _ => Vec::new(),
    });
    modules
        .filter_map(|name| syntax::text(name, &source).split(['.', ' ']).next())
        .map(str::to_owned)
        .collect()
}

/// Whether a file imports pytest, or has tests that unittest would not find.
fn needs_pytest(file: &File, has_tests: bool) -> bool {
    let source = files::decode(&file.bytes);
    let Ok(tree) = Grammar::Python.parse(&source) else { return false };
    let part =
        |node: &Node, field| node.child_by_field_name(field).map_or("", |part| syntax::text(part, &source));
    let top = syntax::children(tree.root_node()).into_iter();
    let top: Vec<_> = top.map(|node| node.child_by_field_name("definition").unwrap_or(node)).collect();
    let bases = top.iter().flat_map(|node| part(node, "superclasses").split(['(', ')', ',', ' ']));
    let bases: BTreeSet<_> = bases.collect();
    let is_plain_test = |node: &Node| match (node.kind(), part(node, "name")) {
        ("function_definition", name) => name.starts_with("test") && name != "test_suite",
        // A plain class that another inherits from is a mix-in.
        ("class_definition", name) => {
            let has_methods = part(node, "body").contains("def test");
            let plain = matches!(part(node, "superclasses"), "" | "()" | "(object)");
            name.starts_with("Test") && has_methods && plain && !bases.contains(name)
        }
        _ => false,
    };
    imports(file).iter().any(|module| module == "pytest") || (has_tests && top.iter().any(is_plain_test))
}
