//! Python: program tests, function cases, `test.py` scripts and unit tests, each case a fork.

mod functions;
mod runtime;
mod script;
mod unit;

use std::path::Path;
use std::sync::Arc;

use super::function::{self, Call, Functions};
use super::{Case, Config, Handling, Language, Registry, Run, Stop, Tool};
use crate::options::{Form, Kind, Load, State};
use crate::record::{CaseResult, Reason};
use crate::sandbox::Ending;
use crate::sexp::{Place, Problem};
use crate::submission::Sources;
use crate::value::Value;
use runtime::{Request, Runtime};

const TOOL: Tool = Tool {
    names: &["python3", "python"],
    version_args: &["--version"],
    locate_args: &["-c", "import sys; print(sys.executable)"],
    install: "install Python 3.8 or later (Debian: apt install python3)",
};

pub(super) fn register(registry: &mut Registry) {
    registry.register(Arc::new(Python(Config {
        name: "python".into(),
        aliases: vec!["py".into(), "python3".into()],
        display_name: "Python".into(),
        extension: "py".into(),
        tool: Some(TOOL),
        run_command: "python3 FILE".into(),
        ..Config::default()
    })));
}

struct Python(Config);

impl Language for Python {
    fn config(&self) -> &Config {
        &self.0
    }

    fn parse_option(&self, _state: &mut State, form: &Form) -> Handling {
        match form.values.first().filter(|value| form.name == "equal" && value.text().is_none()) {
            Some(value) => {
                let problem = value.problem("in Python, `equal` takes a string");
                Handling::BadValue(vec![
                    problem.help("for example (equal \"lambda a, b: abs(a - b) < 0.5\")"),
                ])
            }
            None => Handling::NotHandled,
        }
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        if file.ends_with(script::FILE) {
            return state.set_kind(Kind::Script, Place::Path(file.into())).into();
        }
        if unit::is_support(file) {
            return Handling::Handled;
        }
        function::interpret_file(state, file)
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        let refuse = |problem: Problem| Err(vec![problem]);
        match state.kind {
            Kind::Unit => unit::cases(state, base),
            _ if state.settings.loadcode.is_empty() => {
                let problem = state
                    .problem_with("language", "the suite does not say which of the student's files to test");
                refuse(problem.help("add an option such as (loadcode \"a1.py\")"))
            }
            Kind::Program | Kind::Function => function::cases(self, state, base),
            Kind::Script if state.files.contains_key(script::FILE) => Ok(base),
            kind => refuse(Problem::at(&state.dir, format!("Python cannot run this {} test", kind.name()))),
        }
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        Ok(vec![match run.state.kind {
            Kind::Unit => return unit::run(run),
            Kind::Function => self.run_call(run)?,
            Kind::Script => script::run(run)?,
            _ => program(run)?,
        }])
    }

    fn is_divisible(&self, state: &State) -> bool {
        state.kind == Kind::Unit
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(self)
    }
}

impl Python {
    fn run_call(&self, run: &mut Run) -> Result<CaseResult, Stop> {
        let case = Request::default().encoded_step("call", "function", 3, &Call::of(run)?.request());
        let job = load_modules(run)?.job(run, case)?;
        let outcome = run.execute(&job)?;
        function::judge(run, self, &job, &outcome)
    }
}

/// The student's files, loaded as modules.
fn load_modules(run: &mut Run) -> Result<Arc<runtime::Loaded>, Stop> {
    let (settings, sources) = (run.settings(), run.sources()?);
    let request = |function| {
        let forgiving = settings.load == Load::Forgiving;
        let arguments = [paths(&settings.modules), paths(python_files(&sources)), forgiving.into()];
        staff_first(run).step("load", function, arguments).step("script", "prepare", [])
    };
    let [once, each_time] = ["modules", "modules_unheard"].map(request);
    Runtime::start(run, &[])?.load(run, once, each_time)
}

/// A request that starts by making sure that an import finds staff's modules.
fn staff_first(run: &Run) -> Request {
    let trees = std::iter::once(&run.state.assignment.provided).chain(&run.settings().files);
    let modules = trees
        .flat_map(|tree| tree.files.keys())
        .filter(|path| path.extension().is_some_and(|end| end == "py"));
    Request::default().step("load", "remove_rivals", modules.map(text))
}

fn program(run: &mut Run) -> Result<CaseResult, Stop> {
    let sources = run.sources()?;
    let prepare = staff_first(run).step("program", "prepare", [text(main_file(run, &sources))]);
    let arguments = run.settings().args.iter().flatten().map(|argument| argument.as_str().into());
    let loaded = Runtime::start(run, &[])?.load(run, prepare.clone(), prepare)?;
    let job = loaded.job(run, Request::default().step("program", "run", arguments))?;
    let outcome = run.execute(&job)?;
    let mut result = run.judge_program(&job, &outcome)?;
    if outcome.ending == Ending::Exited(1)
        && result.reason.is_some()
        && outcome.stderr.ends_with(b"\nMemoryError\n")
    {
        result.reason = Some(Reason::Memory);
    }
    Ok(result)
}

/// The files that `loadcode` names, less any data files among them.
fn python_files(sources: &Sources) -> Vec<&Path> {
    let all = sources.paths.iter().map(|path| path.as_path());
    let python: Vec<_> =
        all.clone().filter(|path| path.extension().is_some_and(|extension| extension == "py")).collect();
    if python.is_empty() { all.collect() } else { python }
}

/// The first file, unless a glob chose the order: then the one that looks like the program.
fn main_file<'a>(run: &Run, sources: &'a Sources) -> &'a Path {
    let files = python_files(sources);
    let guarded = |path: &&&Path| {
        sources.tree.get(path).is_some_and(|file| memchr::memmem::find(&file.bytes, b"__main__").is_some())
    };
    let likely = || {
        files
            .iter()
            .find(|path| path.ends_with("main.py") || path.ends_with("__main__.py"))
            .or_else(|| files.iter().find(guarded))
    };
    let by_glob = run.settings().loadcode.first().is_some_and(|name| name.contains(['*', '?', '[', '{']));
    by_glob.then(likely).flatten().or(files.first()).copied().unwrap_or(Path::new(""))
}

fn text(path: impl AsRef<Path>) -> Value {
    path.as_ref().to_string_lossy().as_ref().into()
}

fn paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Value {
    Value::List(paths.into_iter().map(text).collect())
}
