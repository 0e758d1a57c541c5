//! What languages that build their programs share.
//!
//! A language implements [`Compiler`], and [`Compiled`] makes it a [`Language`] with program
//! tests, staff mains and function cases.

mod calls;
mod compiler;
mod memcheck;
mod project;
mod reserved;
mod run;
mod table;
mod workshop;

use std::path::Path;
use std::sync::Arc;

pub use compiler::{Compiler, Definition, Description, Goal, STUB, Target};
pub use project::{Edits, Project, Source};
pub use reserved::{is_name, refuse_mention};
pub use table::{Shape, Table};
pub use workshop::{Workshop, is_rejection, kit};

use super::function::{self, Abilities, Catalogue, Functions, Signature};
use super::{Case, Config, Handling, Language, Run, Stop};
use crate::options::{Kind, State};
use crate::record::CaseResult;
use crate::sexp::{Place, Problem};
use crate::value::{Notation, Type, Value};

/// The language that a [`Compiler`] describes.
pub struct Compiled<C> {
    compiler: C,
    config: Config,
    catalogue: Catalogue,
}

impl<C: Compiler> Compiled<C> {
    /// The language, ready to register.
    pub fn language(compiler: C) -> Arc<dyn Language> {
        let about = compiler.description();
        let config = Config {
            name: about.names[0].into(),
            aliases: about.names[1..].iter().map(|alias| alias.to_string()).collect(),
            display_name: about.display_name.into(),
            extension: about.extensions[0].into(),
            tool: Some(about.tool),
            compile_command: Some(about.compile_command.into()),
            run_command: "./program ARGS".into(),
            definition: None,
        };
        Arc::new(Self { compiler, config, catalogue: Catalogue::default() })
    }

    fn about(&self) -> &'static Description {
        self.compiler.description()
    }
}

impl<C: Compiler> Language for Compiled<C> {
    fn config(&self) -> &Config {
        &self.config
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        if file.file_name().is_some_and(|name| *name == *self.about().staff_main()) {
            return state.set_kind(Kind::StaffMain, Place::Path(file.into())).into();
        }
        function::interpret_file(state, file)
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        if state.kind == Kind::Unit {
            let problem =
                state.problem_with("unit", format!("{} has no unit tests", self.config.display_name));
            return Err(vec![problem.help(format!("use a staff main file, {}", self.about().staff_main()))]);
        }
        let cases = function::cases(self, state, base)?;
        self.catalogue.record(state, &cases);
        Ok(cases)
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        Ok(vec![match run.state.kind {
            Kind::Function => self.run_call(run)?,
            Kind::StaffMain => self.run_staff_main(run)?,
            _ => self.run_program(run)?,
        }])
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(self)
    }

    fn has_memcheck(&self) -> bool {
        self.about().has_memcheck
    }
}

impl<C: Compiler> Functions for Compiled<C> {
    fn abilities(&self) -> Abilities {
        self.about().abilities
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        self.compiler.type_name(ty)
    }

    fn harness(&self, signatures: &[Arc<Signature>]) -> String {
        let definition = Definition::assumed(0);
        let target = |signature: &Arc<Signature>| Target {
            signature: signature.clone(),
            definition: definition.clone(),
        };
        self.compiler.stub(&signatures.iter().map(target).collect::<Vec<_>>())
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        self.compiler.declaration(signature)
    }

    fn call(&self, function: &str, arguments: &[String]) -> String {
        self.compiler.show_call(function, arguments)
    }

    fn notation(&self) -> Notation {
        let table = &self.about().types;
        Notation { null: table.null, booleans: table.booleans, ..Notation::PLAIN }
    }

    fn literal(&self, value: &Value, ty: &Type) -> String {
        self.about().types.literal(value, ty)
    }

    fn native_type(&self, name: &str) -> Option<Type> {
        self.about().native_types.iter().find(|(spelling, _)| *spelling == name).map(|(_, ty)| ty.clone())
    }

    fn check_scalar(&self, value: &Value) -> Result<(), String> {
        self.compiler.check_scalar(value)
    }

    fn is_identifier(&self, name: &str) -> bool {
        self.compiler.is_identifier(name)
    }
}
