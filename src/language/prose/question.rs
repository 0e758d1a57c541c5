//! What a prose test asks, worked out while the suite is read.

use std::sync::Arc;

use super::adapter::{Adapter, Example, Task};
use crate::language::Case;
use crate::language::function::{self, Call, Signature};
use crate::options::{Generate, Kind, State};
use crate::sexp::Problem;
use crate::value::Type;

/// The data of a prose test's one case.
pub struct Question {
    /// What the model is told.
    pub task: Task,
    /// The leaf's state as the inner language sees it, with the generated file as its `loadcode`.
    pub state: State,
    /// The cases that the leaf's input and output files make.
    pub base: Vec<Case>,
    /// The function cases.
    pub cases: Vec<Case>,
}

impl Question {
    pub fn new(adapter: &Adapter, leaf: &State, base: Vec<Case>) -> Result<Self, Vec<Problem>> {
        if leaf.kind != Kind::Function {
            let problem =
                Problem::at(&leaf.dir, "a prose answer is judged by function cases, and this test has none");
            return Err(vec![problem.help("add a cases.ss or a cases.json")]);
        }
        if leaf.settings.loadcode.is_empty() {
            let problem = Problem::at(&leaf.dir, "this test does not say which file holds the answer");
            return Err(vec![problem.help("add (loadcode \"answer.txt\")")]);
        }
        let mut state = leaf.clone();
        state.settings_mut().loadcode = vec![format!("solution.{}", adapter.language.config().extension)];
        let cases = adapter.language.cases(&state, base.clone())?;
        // With no cases, their file could not be read, and that has been reported.
        let siblings = cases.first().and_then(Case::data::<Call>).map(|call| call.siblings.clone());
        let is_typed = adapter.functions.abilities().requires_types || leaf.settings.signature.is_some();
        let signatures =
            siblings.unwrap_or_default().iter().map(|signature| as_written(signature, is_typed)).collect();

        let settings = &leaf.settings;
        let mut task = Task {
            generate: settings.generate,
            signatures,
            assumptions: settings.assumptions.clone(),
            examples: Vec::new(),
        };
        if let Some(first) = task.signatures.first() {
            if task.signatures.iter().any(|other| other.function != first.function)
                && (settings.generate == Generate::Name || !settings.examples.is_empty())
            {
                let message =
                    "with `examples` or (generate name), all of a test's cases must call one function";
                return Err(vec![Problem::at(&leaf.dir, message)]);
            }
            for datum in &settings.examples {
                let (arguments, result) =
                    function::example(adapter.functions, first, datum).map_err(|problem| vec![problem])?;
                task.examples.push(Example { arguments, result });
            }
        }
        Ok(Self { task, state, base, cases })
    }

    /// The names of the functions that the cases call.
    pub fn functions(&self) -> Vec<&str> {
        self.task.signatures.iter().map(|signature| signature.function.as_str()).collect()
    }
}

/// A signature less its inferred types, which would tell the model about the cases, and would give
/// each leaf of a question a prompt of its own.
fn as_written(signature: &Signature, is_typed: bool) -> Arc<Signature> {
    let mut signature = signature.clone();
    if !is_typed {
        for parameter in signature.parameters.iter_mut().filter(|parameter| parameter.spelling.is_none()) {
            parameter.ty = Type::Any;
        }
        if signature.returns_spelling.is_none() && signature.returns != Type::Void {
            signature.returns = Type::Any;
        }
    }
    Arc::new(signature)
}
