//! The state table. Each directory starts from a copy of its parent's.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Assignment, Form, Settings};
use crate::sexp::{Place, Problem};

/// A file of the hierarchy.
#[derive(Clone, Debug)]
pub struct StaffFile {
    /// Where it is.
    pub path: PathBuf,
    /// How far below the top of the hierarchy its directory is.
    pub depth: usize,
}

/// The kinds of test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The student's program is run.
    #[default]
    Program,
    /// A staff main file is built with the student's files and run.
    StaffMain,
    /// `cases.ss` or `cases.json` calls a function.
    Function,
    /// `test.py` or `test.ss`.
    Script,
    /// A unit-test framework's files.
    Unit,
    /// `test.exe`.
    External,
    /// A custom language decides.
    Custom,
    /// Nothing is run, and a person marks it.
    Manual,
}

impl Kind {
    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::StaffMain => "staff main",
            Self::Function => "function",
            Self::Script => "script",
            Self::Unit => "unit",
            Self::External => "external",
            Self::Custom => "custom",
            Self::Manual => "manual",
        }
    }
}

/// Everything that a directory has set or inherited. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct State {
    /// The assignment that it belongs to.
    pub assignment: Arc<Assignment>,
    /// The directory being visited.
    pub dir: PathBuf,
    /// Its id, which is empty at the top.
    pub id: String,
    /// How far it is below the top.
    pub depth: usize,
    /// The options' values.
    pub settings: Arc<Settings>,
    /// The forms in force by option name, whoever handled them. Options that add up have several.
    pub forms: BTreeMap<String, Vec<Arc<Form>>>,
    /// The handled files in force, by role: `input`, `output`, `NAME.in`, `NAME.out` (also for
    /// `.ans`), and otherwise the file's name, with `.ss` for `.rkt`.
    pub files: BTreeMap<String, StaffFile>,
    /// The kind of test.
    pub kind: Kind,
    /// What decided the kind, and at which depth.
    pub kind_origin: Option<(Place, usize)>,
    private: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl State {
    /// The state at the top of a hierarchy, before any option.
    pub fn new(assignment: Arc<Assignment>) -> Self {
        Self {
            dir: assignment.hierarchy.clone(),
            assignment,
            id: String::new(),
            depth: 0,
            settings: Arc::default(),
            forms: BTreeMap::new(),
            files: BTreeMap::new(),
            kind: Kind::Program,
            kind_origin: None,
            private: HashMap::new(),
        }
    }

    /// The settings, to change for this directory and those below.
    pub fn settings_mut(&mut self) -> &mut Settings {
        Arc::make_mut(&mut self.settings)
    }

    /// Says what kind of test this directory holds. Two kinds at one level are a problem.
    pub fn set_kind(&mut self, kind: Kind, origin: Place) -> Result<(), Problem> {
        if let Some((earlier, depth)) = &self.kind_origin
            && *depth == self.depth
            && self.kind != kind
        {
            let (first, second) = (self.kind.name(), kind.name());
            let message =
                format!("two kinds of test in one directory: {first} (from {earlier}) and {second}");
            let help = Some("give each its own directory".into());
            return Err(Problem { message, place: origin, help });
        }
        self.kind = kind;
        self.kind_origin = Some((origin, self.depth));
        Ok(())
    }

    /// The last form in force for the option `name`.
    pub fn form(&self, name: &str) -> Option<&Arc<Form>> {
        self.forms.get(name)?.last()
    }

    /// A problem with the option `name`, placed where it was written, or else at this directory.
    pub fn problem_with(&self, name: &str, message: impl Into<String>) -> Problem {
        match self.form(name) {
            Some(form) => form.datum.problem(message),
            None => Problem::at(&self.dir, message),
        }
    }

    /// The value of this type that a language has stored.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.private.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// Stores a language's own value, replacing any inherited one of its type.
    pub fn set<T: Any + Send + Sync>(&mut self, value: T) {
        self.private.insert(TypeId::of::<T>(), Arc::new(value));
    }
}
