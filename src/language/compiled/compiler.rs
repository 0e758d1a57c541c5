//! What a compiled language has to say about itself.

use std::sync::Arc;

use super::project::{Project, Source};
use super::table::Table;
use super::workshop::Workshop;
use crate::files::File;
use crate::language::function::{Abilities, Call, Signature};
use crate::language::syntax::{Grammar, Node};
use crate::language::{Stop, Tool};
use crate::sandbox::Job;
use crate::value::{Type, Value};

/// The name of generated code, in compilers' messages too.
pub const STUB: &str = "runtests_stub";

/// How much of a student's header a message quotes.
const MAX_HEADER: usize = 300;

/// The facts of a language.
#[derive(Debug)]
pub struct Description {
    /// Its name, and then its aliases.
    pub names: &'static [&'static str],
    /// Its name for people.
    pub display_name: &'static str,
    /// The extensions of its sources, the usual one first.
    pub extensions: &'static [&'static str],
    /// The extensions of other files that a build may read, such as libraries.
    pub other_inputs: &'static [&'static str],
    /// Its grammar.
    pub grammar: Grammar,
    /// Its compiler.
    pub tool: Tool,
    /// The outline of a build, for people.
    pub compile_command: &'static str,
    /// A program that does nothing and draws no warning, to tell whether the toolchain works.
    pub empty_program: &'static str,
    /// What its runtime prints when it is refused memory.
    pub out_of_memory: &'static [&'static str],
    /// Whether `memcheck` works on it.
    pub has_memcheck: bool,
    /// What its functions can do.
    pub abilities: Abilities,
    /// Its types and literals.
    pub types: Table,
    /// Spellings in `cases.json` that mean something else in other languages.
    pub native_types: &'static [(&'static str, Type)],
}

impl Description {
    /// The name of its staff main file.
    pub fn staff_main(&self) -> String {
        format!("test.{}", self.extensions[0])
    }
}

/// A function as the student wrote it.
#[derive(Clone, Debug)]
pub struct Definition<D> {
    /// The index in [`Project::files`] of the file whose scope it is called from.
    pub file: usize,
    /// Its header and where that is, for messages.
    pub found: Option<String>,
    /// False if its header already shows that it cannot be called as the suite wants.
    pub fits: bool,
    /// What the stub must know of it.
    pub detail: D,
}

impl<D: Default> Definition<D> {
    /// The function at `node`, whose header ends where its field `body` starts.
    pub fn at(file: usize, source: &Source, node: Node, detail: D) -> Self {
        let end = node.child_by_field_name("body").map_or(node.end_byte(), |body| body.start_byte());
        let words: Vec<_> =
            source.text.get(node.start_byte()..end).unwrap_or_default().split_whitespace().collect();
        let header: String = words.join(" ").chars().take(MAX_HEADER).collect();
        let found = format!("`{header}` ({}:{})", source.path.display(), node.start_position().row + 1);
        Self { file, found: Some(found), fits: true, detail }
    }

    /// A function taken to be just as the suite declares it.
    pub fn assumed(file: usize) -> Self {
        Self { file, found: None, fits: true, detail: D::default() }
    }

    /// For a function that the syntax tree does not show, as when a macro defines it: the first
    /// file to mention its name. The compiler then decides.
    pub fn guess(project: &Project, name: &str) -> Option<Self> {
        project.listed().find(|(_, source)| source.mentions(name)).map(|(file, _)| Self::assumed(file))
    }
}

/// A function to call.
#[derive(Clone, Debug)]
pub struct Target<D> {
    /// What the suite wants.
    pub signature: Arc<Signature>,
    /// What the student wrote.
    pub definition: Definition<D>,
}

/// What a build is for.
#[derive(Debug)]
pub enum Goal<'a, D> {
    /// The student's own program.
    Program,
    /// A program that runs this staff file's `main`. It reads descriptor 5 before any of the
    /// student's code runs, and copies it to descriptor 3 once that `main` has succeeded.
    StaffMain(&'a Source),
    /// A program that answers requests for these functions, which are all called from the file with
    /// this index. With none, it shows whether the student's code compiles.
    Functions(usize, &'a [Target<D>]),
}

/// A language that builds a native program.
pub trait Compiler: Send + Sync + 'static {
    /// What its stub must know of a student's function.
    type Detail: Clone + Default + Send + Sync;

    /// Its facts.
    fn description(&self) -> &'static Description;

    /// The header that a student should write, or why there can be none.
    fn declaration(&self, signature: &Signature) -> Result<String, String>;

    /// Looks for the function among the student's files.
    fn find(&self, project: &Project, signature: &Signature) -> Option<Definition<Self::Detail>>;

    /// The code that joins the driver to these functions. A request starts with an index into them.
    fn stub(&self, targets: &[Target<Self::Detail>]) -> String;

    /// Builds the executable.
    fn build(&self, shop: &mut Workshop, goal: &Goal<Self::Detail>) -> Result<File, Stop>;

    /// Its spelling of a type, or why it has none.
    fn type_name(&self, ty: &Type) -> Result<String, String> {
        self.description().types.name(ty)
    }

    /// A value for its driver, which goes between the index and the usual request.
    fn request_extra(&self, _call: &Call) -> Option<Value> {
        None
    }

    /// Reinterprets a part of a result that the driver could not tell was meant as a `ty`.
    fn conform(&self, value: Value, _ty: &Type) -> Value {
        value
    }

    /// Adjusts a case's job, such as to tell the runtime of the memory limit.
    fn prepare(&self, _job: &mut Job) {}

    /// A program that builds only if the library `name` is installed. With none, `needs` is not checked.
    fn program_needing(&self, _name: &str) -> Option<String> {
        None
    }

    /// Builds something that uses a library which the test `needs`, without the student's files.
    fn check_need(&self, shop: &mut Workshop, name: &str) -> Result<(), Stop> {
        let Some(program) = self.program_needing(name) else { return Ok(()) };
        let path = format!("runtests_needs.{}", self.description().extensions[0]);
        self.build(&mut shop.without_student(&path, File::new(program)), &Goal::Program).map(drop)
    }

    /// Whether these errors, from code that compiles with nothing calling it, are the call's. If
    /// not, they are shown as the student's own.
    fn is_mismatch(&self, _errors: &str) -> bool {
        true
    }

    /// Whether a staff main that failed to build is at fault whatever the student wrote.
    fn is_broken(&self, _shop: &mut Workshop, main: &Source, errors: &str) -> bool {
        main.tree().is_some_and(|tree| tree.root_node().has_error())
            && errors.contains(&format!("{}:", main.path.display()))
    }

    /// A call for people, from the text of its arguments.
    fn show_call(&self, function: &str, arguments: &[String]) -> String {
        format!("{function}({})", arguments.join(", "))
    }

    /// Refuses a character or a string that the language cannot hold.
    fn check_scalar(&self, _value: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Whether a function may have this name.
    fn is_identifier(&self, name: &str) -> bool {
        !name.starts_with(char::is_numeric) && name.chars().all(super::project::is_word)
    }
}
