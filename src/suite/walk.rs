//! The walk: each directory's options, then its files, then its subdirectories.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_traits::Zero;

use super::cases::{Answers, is_base_role};
use super::layout::both;
use super::leaf::Scope;
use super::listing::{Data, Directory, Listing, name, role};
use super::{Test, leaf, misnamed};
use crate::language::{Handling, Language, Registry, custom};
use crate::mark::Exact;
use crate::options::{self, Assignment, Form, Inheritance, Kind, StaffFile, State};
use crate::sexp::{self, Problem};

/// A problem, and the directory that it was found in.
pub struct Found {
    /// The directory's id.
    pub id: String,
    /// The id of the outermost directory whose `worth` it may have thrown out.
    pub unbalances: Option<String>,
    pub problem: Problem,
}

/// What a walk finds. A leaf with a problem is among the tests, but may have no cases.
#[derive(Default)]
pub struct Walked {
    pub tests: Vec<Test>,
    pub problems: Vec<Found>,
    pub ignored: Vec<PathBuf>,
    pub trace: Vec<String>,
}

/// Interprets a whole hierarchy.
pub fn walk(assignment: &Arc<Assignment>, listing: Listing, answers: Answers, registry: &Registry) -> Walked {
    let mut walk = Walk {
        registry,
        tracing: assignment.verbosity >= 4,
        answers,
        data: listing.data,
        custom: HashMap::new(),
        above: Vec::new(),
        used: HashSet::new(),
        found: Walked::default(),
    };
    let state = State::new(assignment.clone());
    let question_desc = String::new();
    walk.visit(
        &listing.top,
        Scope { state, language: None, in_doubt: false, under_worth: None, question_desc },
    );
    walk.found.ignored.retain(|file| !walk.used.contains(file) && !walk.data.names(file));
    walk.found
}

struct Walk<'a> {
    registry: &'a Registry,
    tracing: bool,
    answers: Answers,
    data: Data,
    custom: HashMap<String, Result<Arc<dyn Language>, Problem>>,
    /// The files of the directories above, for a language that is chosen below them.
    above: Vec<StaffFile>,
    /// Files that were at first taken to be ignored.
    used: HashSet<PathBuf>,
    found: Walked,
}

impl Walk<'_> {
    fn visit(&mut self, dir: &Directory, mut scope: Scope) {
        let (first_test, first_file) = (self.found.tests.len(), self.above.len());
        scope.in_doubt |= dir.unreadable;
        let mut problems = dir.problems.clone();
        problems.extend(misnamed::options_and_cases(dir, &self.data));
        let (languages, others): (Vec<_>, Vec<_>) =
            dir.forms.iter().partition(|form| form.name == "language");
        for form in languages {
            if let Err(found) = self.select_language(&mut scope, form) {
                problems.extend(found);
                scope.in_doubt = true;
            }
        }
        for form in others {
            problems.extend(self.option(&mut scope, form));
        }
        problems.extend(self.files(&mut scope, dir));

        let (id, worth) = (scope.state.id.clone(), scope.state.form("worth").cloned());
        scope.state.forms.retain(|name, _| {
            options::find(name).is_none_or(|spec| spec.inheritance != Inheritance::NotInherited)
        });
        let unbalances = scope.under_worth.clone();
        let found = problems.into_iter().map(|problem| Found {
            id: id.clone(),
            unbalances: unbalances.clone(),
            problem,
        });
        self.found.problems.extend(found);
        if worth.is_some() {
            scope.under_worth.get_or_insert_with(|| id.clone());
        }

        let (data, tests): (Vec<_>, Vec<_>) =
            dir.dirs.iter().partition(|below| self.data.has_directory(below));
        let unnamed = data.into_iter().flat_map(Directory::all_files);
        let unnamed = unnamed.filter(|file| !file.ancestors().any(|path| self.data.names(path)));
        self.found.ignored.extend(unnamed.cloned());
        let describes_question =
            scope.state.depth == 1 && scope.state.form("desc").is_some_and(|form| form.dir() == dir.path);
        if describes_question && !tests.is_empty() {
            scope.question_desc = scope.state.settings.desc.clone();
        }
        for below in &tests {
            let mut scope = scope.clone();
            let state = &mut scope.state;
            state.id =
                if id.is_empty() { name(&below.path).into() } else { format!("{id}/{}", name(&below.path)) };
            state.dir.clone_from(&below.path);
            state.depth += 1;
            self.visit(below, scope);
        }
        if tests.is_empty() {
            self.adopt_neighbours(&mut scope.state);
            let (test, mut problems) = leaf::test(scope, dir, &self.answers);
            if problems.is_empty() && test.state.kind == Kind::Program {
                problems = misnamed::input_and_output(dir, &self.data, &test.state);
            }
            // An expected file written above its input was not yet known to belong to a case.
            let outputs = test.cases.iter().filter_map(|case| case.output.as_ref());
            self.used.extend(outputs.filter(|output| output.parent() != Some(&dir.path)).cloned());
            let found = |problem| Found { id: test.info.id.clone(), unbalances: None, problem };
            self.found.problems.extend(problems.into_iter().map(found));
            self.found.tests.push(test);
        }
        if let Some(Err(problem)) = worth.map(|form| scale(&mut self.found.tests[first_test..], &form)) {
            self.found.problems.push(Found { id, unbalances, problem });
        }
        self.above.truncate(first_file);
    }

    /// A `test.exe` is given the files beside and below it, so they are in force rather than ignored.
    fn adopt_neighbours(&mut self, state: &mut State) {
        let (Kind::External, Some((_, depth))) = (state.kind, &state.kind_origin) else { return };
        for file in self.above.iter().filter(|file| file.depth >= *depth) {
            state.files.insert(name(&file.path).into(), file.clone());
            self.used.insert(file.path.clone());
        }
    }

    fn trace(&mut self, line: impl FnOnce() -> String) {
        if self.tracing {
            self.found.trace.push(sexp::printable(&line()));
        }
    }

    fn trace_form(&mut self, form: &Form, handler: &str) {
        self.trace(|| format!("{}: {} handled by {handler}", form.place(), form.datum.to_value()));
    }

    fn find_language(&mut self, form: &Form, assignment: &Assignment) -> Result<Arc<dyn Language>, Problem> {
        let wanted = form.text()?;
        if let Some(language) = self.registry.get(&wanted) {
            return Ok(language);
        }
        let key = wanted.to_lowercase();
        if !self.custom.contains_key(&key) {
            let Some(loaded) = custom::find(&wanted, assignment) else {
                let dirs =
                    assignment.language_dirs.iter().filter_map(|dir| dir.read_dir().ok()).flatten().flatten();
                let known =
                    self.registry.names().map(String::from).chain(dirs.map(|dir| name(&dir.path()).into()));
                let help = format!(
                    "`runtests languages` lists them; a custom one is languages/{wanted}/definitions.ss"
                );
                let problem = form.values[0].problem(format!("unknown language `{wanted}`"));
                return Err(problem.help(help).suggest(&wanted, known.filter(|name| *name != wanted)));
            };
            self.custom.insert(key.clone(), loaded);
        }
        self.custom[&key].clone()
    }

    fn select_language(&mut self, scope: &mut Scope, form: &Form) -> Result<(), Vec<Problem>> {
        let (previous, state) = (scope.language.take(), &mut scope.state);
        let language = self.find_language(form, &state.assignment).map_err(|problem| vec![problem])?;
        options::record(state, form);
        self.trace_form(form, "the base");
        scope.language = Some(language.clone());
        if previous.is_some_and(|previous| Arc::ptr_eq(&previous, &language)) {
            return language.initialize(state).map_err(|problem| vec![problem]);
        }

        // What the last language made of the files above means nothing to this one, which is
        // offered them afresh. So one cases.ss can serve a subdirectory for each language.
        let (kind, origin) = (std::mem::take(&mut state.kind), state.kind_origin.take());
        state.files.retain(|role, _| is_base_role(role));
        language.initialize(state).map_err(|problem| vec![problem])?;
        let mut problems = Vec::new();
        // A custom language is promised only the files of the directory being visited.
        if language.config().definition.is_none() {
            let here = (state.dir.clone(), state.depth);
            for file in self.above.clone() {
                (state.dir, state.depth) = (file.path.parent().unwrap_or(&here.0).into(), file.depth);
                if self.offer(&*language, state, &file.path, &mut problems) {
                    self.used.insert(file.path);
                }
            }
            (state.dir, state.depth) = here;
        }
        let depth = |origin: &Option<(_, usize)>| origin.as_ref().map(|(_, depth)| *depth);
        if matches!(kind, Kind::Unit | Kind::Manual) && depth(&origin) >= depth(&state.kind_origin) {
            (state.kind, state.kind_origin) = (kind, origin);
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    fn option(&mut self, scope: &mut Scope, form: &Form) -> Vec<Problem> {
        if let Some(language) = &scope.language {
            match language.parse_option(&mut scope.state, form) {
                Handling::NotHandled => {}
                Handling::BadValue(problems) => return problems,
                Handling::Handled => {
                    options::record(&mut scope.state, form);
                    self.trace_form(form, &language.config().name);
                    return Vec::new();
                }
            }
        }
        // It may belong to the custom language that failed to load.
        if scope.in_doubt && scope.language.is_none() && options::suggestion(&form.name).is_none() {
            return Vec::new();
        }
        let Err(problem) = options::apply(&mut scope.state, form) else {
            self.trace_form(form, "the base");
            return Vec::new();
        };
        let shapes_tests = ["args", "output-file", "manual", "unit", "loadcode", "run", "signature"];
        scope.in_doubt |= shapes_tests.contains(&form.name.as_str());
        vec![problem]
    }

    /// Offers a file to the language, and says whether it took it.
    fn offer(
        &mut self,
        language: &dyn Language,
        state: &mut State,
        file: &Path,
        problems: &mut Vec<Problem>,
    ) -> bool {
        match language.interpret_file(state, file) {
            Handling::NotHandled => return false,
            Handling::BadValue(found) => problems.extend(found),
            Handling::Handled => {
                problems.extend(self.record_file(state, file, &language.config().name).err())
            }
        }
        true
    }

    fn record_file(&mut self, state: &mut State, file: &Path, handler: &str) -> Result<(), Problem> {
        self.trace(|| format!("{}: handled by {handler}", file.display()));
        match state.files.insert(role(file), StaffFile { path: file.into(), depth: state.depth }) {
            Some(twin) if twin.depth == state.depth && twin.path != file => Err(both(&twin.path, file)),
            _ => Ok(()),
        }
    }

    fn files(&mut self, scope: &mut Scope, dir: &Directory) -> Vec<Problem> {
        let (state, mut problems, mut declined) = (&mut scope.state, Vec::new(), Vec::new());
        for file in &dir.files {
            if self.data.has_file(file) {
                continue;
            }
            if !is_base_role(&role(file)) {
                self.above.push(StaffFile { path: file.clone(), depth: state.depth });
            }
            if !scope
                .language
                .as_deref()
                .is_some_and(|language| self.offer(language, state, file, &mut problems))
            {
                declined.push(file);
            }
        }
        // A test.ss may hold options that name data.
        if declined.len() < dir.files.len() {
            state
                .forms
                .values()
                .flatten()
                .filter(|form| form.dir() == dir.path)
                .for_each(|form| self.data.claim(form));
        }
        for &file in &declined {
            let role = role(file);
            if !is_base_role(&role) || self.data.has_file(file) {
                self.trace(|| format!("{}: not handled", file.display()));
                self.found.ignored.push(file.clone());
                continue;
            }
            problems.extend(self.record_file(state, file, "the base").err());
        }
        let lacks_input = |file: &&PathBuf| {
            role(file)
                .strip_suffix(".out")
                .is_some_and(|stem| !state.files.contains_key(&format!("{stem}.in")))
        };
        self.found.ignored.extend(declined.into_iter().filter(lacks_input).cloned());
        scope.in_doubt |= !problems.is_empty();
        problems
    }
}

/// Applies a `worth` to the tests below it.
fn scale(tests: &mut [Test], form: &Arc<Form>) -> Result<(), Problem> {
    let worth = form.marks()?;
    let total: Exact = tests.iter().map(|test| &test.info.value).sum();
    if total.is_zero() && !worth.is_zero() {
        let problem = form.datum.problem("the tests below are all worth 0, so they cannot be scaled");
        return Err(problem.help("give one of them a (value N) above 0"));
    }
    let factor = if total.is_zero() { total } else { worth / total };
    for test in tests {
        test.info.value *= &factor;
        test.scaled_by.push(form.clone());
    }
    Ok(())
}
