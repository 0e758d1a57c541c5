//! The tests in staff's files, listed once for all students and with none of their code.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::super::runtime::{Request, Runtime};
use super::super::text;
use super::staff::{Staff, is_glob, student_modules};
use crate::files::{File, Tree};
use crate::judge;
use crate::language::function::Reply;
use crate::language::{Run, Stop};
use crate::record::Reason;
use crate::sandbox::{Area, Start};
use crate::value::Value;

const STAND_IN: &str = "from _runtests.unit.stubs import attribute as __getattr__\n";

/// One test.
pub struct Listed {
    pub name: String,
    /// How the driver finds it again.
    pub place: Value,
}

/// One of staff's files.
pub struct Listing {
    pub file: PathBuf,
    pub tests: Vec<Listed>,
    /// What the driver compiled of staff's code, so that it need not do so for each student.
    pub compiled: Value,
}

/// The tests of each of staff's files.
pub fn list(run: &mut Run, runtime: &Runtime, staff: &Staff) -> Result<Arc<Vec<Listing>>, Stop> {
    let loadcode = &run.settings().loadcode;
    let named: Vec<_> = loadcode.iter().filter(|name| !is_glob(name)).map(PathBuf::from).collect();
    let stand_in = |path: &PathBuf| File::new(if is_python(path) { STAND_IN } else { "" });
    let stand_ins: Arc<Tree> = Arc::new(named.iter().map(|path| (path, stand_in(path))).collect());
    let mut solution = Tree::default();
    let folder = run.state.assignment.root.join("solution");
    if folder.is_dir() {
        solution.add_staff_path(&folder, Path::new(""))?;
    }
    let mut patterns = student_modules(loadcode);
    patterns.extend(
        solution.files.keys().filter_map(|path| Some(path.iter().next()?.to_str()?.replace(".py", ""))),
    );
    let solution = Arc::new(solution);

    let mut files = Vec::new();
    for file in &staff.tests {
        let mut attempt = |code: &Arc<Tree>, patterns: &[String]| {
            let patterns = Value::List(patterns.iter().map(|pattern| pattern.as_str().into()).collect());
            let arguments = [text(file), staff.layout(run.state, &named), patterns];
            list_file(run, runtime, file, code, Request::default().step("unit.cases", "listing", arguments))
        };
        // A file that computes with the student's code as it is imported needs real code to do it with.
        let listed = match attempt(&stand_ins, &patterns)? {
            Err(_) if !solution.files.is_empty() => attempt(&solution, &[])?,
            listed => listed,
        };
        files.push(listed.map_err(|why| {
            let advice = "a module that it imports must be installed, provided, or named by `loadcode`; \
                          if it needs working code to be imported, add a solution/";
            Stop::new(
                Reason::Suite,
                format!("the tests in {} cannot be listed: {why}\n{advice}", file.display()),
            )
        })?);
    }
    if files.iter().all(|listing| listing.tests.is_empty()) {
        return Err(Stop::new(
            Reason::Suite,
            format!("{} finds no tests that are not skipped", staff.framework),
        ));
    }
    Ok(Arc::new(files))
}

pub fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

/// Lists one file with `code` in the student's place. The inner error says why it would not load.
fn list_file(
    run: &mut Run,
    runtime: &Runtime,
    file: &Path,
    code: &Arc<Tree>,
    request: Request,
) -> Result<Result<Listing, String>, Stop> {
    let mut job = run.bare_job(Start::Fork(runtime.0.clone()), None);
    let layers = [code, &run.state.assignment.provided].into_iter().chain(&run.settings().files);
    job.layers.extend(layers.map(|tree| (Area::Work, tree.clone())));
    job.request = request.seeded(run);
    let outcome = run.execute(&job)?;
    let listed = |test: &Value| match test.items()? {
        [name, place] => Some(Listed { name: judge::clip(name.as_str()?, 200).into(), place: place.clone() }),
        _ => None,
    };
    Ok(match (judge::ending(&outcome, None), Reply::read(&outcome.result)) {
        (Some(failure), _) => Err(failure.message),
        (None, Ok(reply)) => match reply.value.items() {
            Some([tests, compiled]) => Ok(Listing {
                file: file.into(),
                tests: tests.items().unwrap_or_default().iter().filter_map(listed).collect(),
                compiled: compiled.clone(),
            }),
            _ => Err(reply.value.as_str().unwrap_or_default().into()),
        },
        (None, Err(_)) => Err(format!("Python exited\n{}", judge::excerpt(&outcome.stderr))),
    })
}
