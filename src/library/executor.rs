//! Running one language's function cases on source text.

use std::sync::Arc;

use super::result::{Error, Execution};
use crate::files::{File, Tree};
use crate::language::function::{self, Call, Functions, Signature, TestCase};
use crate::language::{Attempt, Case, Language, Memo, Part, Run};
use crate::options::{Settings, State};
use crate::sandbox::{Cells, Confinement, Sandbox};
use crate::sexp::Problem;
use crate::submission::Submission;
use crate::value::{Type, Value};

/// Runs code in one language, confined. Keep it between submissions, since it keeps the language's
/// runtime warm. Dropping it ends its processes.
pub struct Executor {
    /// The limits and options of each case, such as `timeout`, `memory`, `tolerance` and `flags`.
    pub settings: Settings,
    language: Arc<dyn Language>,
    shared: Memo,
    cells: Cells,
}

impl Executor {
    /// An executor whose code runs in the sandbox.
    pub fn new(language: Arc<dyn Language>) -> Result<Self, Error> {
        Self::with_sandbox(language, &Sandbox::new(Confinement::On, Vec::new()))
    }

    /// An executor with a sandbox of the caller's making.
    pub fn with_sandbox(language: Arc<dyn Language>, sandbox: &Sandbox) -> Result<Self, Error> {
        if language.functions().is_none() {
            return Err(Error::NoFunctions(language.config().name.clone()));
        }
        let loadcode = vec![format!("solution.{}", language.config().extension)];
        let settings = Settings { loadcode, ..Settings::default() };
        Ok(Self { settings, language, shared: Memo::default(), cells: sandbox.cells() })
    }

    fn functions(&self) -> &dyn Functions {
        self.language.functions().expect("an executor is made only for a language with functions")
    }

    /// Whether cases must give their types.
    pub fn requires_types(&self) -> bool {
        self.functions().abilities().requires_types
    }

    /// The supported types, each with the language's spelling. One example stands for each kind of
    /// container.
    ///
    /// ```
    /// use runtests::library::{Executor, Type, builtin};
    ///
    /// let go = Executor::new(builtin().get("golang").unwrap())?;
    /// assert!(go.requires_types());
    /// assert!(go.type_mapping().contains(&(Type::list(Type::Int), "[]int".into())));
    /// # Ok::<(), runtests::library::Error>(())
    /// ```
    pub fn type_mapping(&self) -> Vec<(Type, String)> {
        let containers = [
            Type::list(Type::Int),
            Type::map(Type::String, Type::Int),
            Type::Tuple(vec![Type::Int, Type::String]),
            Type::option(Type::Int),
        ];
        let has_symbols = self.functions().abilities().symbols;
        let scalars = Type::SCALARS.into_iter().map(|(_, ty)| ty);
        let types =
            scalars.filter(|ty| *ty != Type::Any && (has_symbols || *ty != Type::Symbol)).chain(containers);
        types.filter_map(|ty| self.type_name(&ty).ok().map(|name| (ty, name))).collect()
    }

    /// The language's spelling of a type.
    pub fn type_name(&self, ty: &Type) -> Result<String, Error> {
        self.functions().type_name(ty).map_err(Error::Type)
    }

    /// A value of the type `ty`, as source code.
    pub fn format_value(&self, value: &Value, ty: &Type) -> Result<String, Error> {
        self.type_name(ty)?;
        let fitted = function::adapt(self.functions(), value, ty).map_err(Error::Type)?;
        Ok(self.functions().literal(&fitted, ty))
    }

    /// Checks the cases, and gives each one's signature, with any missing types inferred.
    pub fn signatures(&self, cases: &[TestCase]) -> Result<Vec<Arc<Signature>>, Error> {
        let (_, cases) = self.plan(|state| function::supply(state, cases))?;
        Ok(cases.iter().filter_map(Case::data::<Call>).map(|call| call.signature.clone()).collect())
    }

    /// The source of the driver that would make these calls. It holds no argument or expected
    /// value: the first arrive as data, and the second never enter the sandbox.
    pub fn prepare_harness(&self, cases: &[TestCase]) -> Result<String, Error> {
        let mut signatures = self.signatures(cases)?;
        signatures.sort();
        signatures.dedup();
        Ok(self.functions().harness(&signatures))
    }

    /// Builds `code` once, and runs each case from fresh state.
    pub fn execute(&mut self, code: &str, cases: &[TestCase]) -> Result<Vec<Execution>, Error> {
        self.run(code, |state| function::supply(state, cases))
    }

    /// As [`Executor::execute`], for the text of a `cases.json`.
    pub fn execute_json(&mut self, code: &str, cases: &str) -> Result<Vec<Execution>, Error> {
        self.run(code, |state| function::supply_json(state, cases))
    }

    fn plan(
        &self,
        supply: impl FnOnce(&mut State) -> Result<(), Vec<Problem>>,
    ) -> Result<(State, Vec<Case>), Error> {
        let mut state = State::new(Arc::default());
        state.settings = Arc::new(self.settings.clone());
        self.language.initialize(&mut state).map_err(|problem| Error::Cases(vec![problem]))?;
        supply(&mut state).map_err(Error::Cases)?;
        let cases = self.language.cases(&state, vec![Case::default()]).map_err(Error::Cases)?;
        Ok((state, cases))
    }

    fn run(
        &mut self,
        code: &str,
        supply: impl FnOnce(&mut State) -> Result<(), Vec<Problem>>,
    ) -> Result<Vec<Execution>, Error> {
        let (state, cases) = self.plan(supply)?;
        let tree: Tree =
            self.settings.loadcode.first().map(|name| (name, File::new(code))).into_iter().collect();
        let attempt = Attempt::new(Submission { tree: Arc::new(tree), ..Submission::default() });
        let mut executions = Vec::new();
        for case in &cases {
            let Some(call) = case.data::<Call>() else { continue };
            let (shared, cells) = (&self.shared, &mut self.cells);
            let run = Run {
                state: &state,
                case,
                attempt: &attempt,
                shared,
                cells,
                keep_output: true,
                part: Part::WHOLE,
            };
            for result in function::results(&*self.language, run) {
                executions.push(Execution::new(
                    result,
                    call.expected.clone(),
                    function::returned(&attempt, call),
                ));
            }
        }
        Ok(executions)
    }
}
