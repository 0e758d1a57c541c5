//! The `command` language: program tests for anything that `(build ...)` and `(run ...)` can name.

use std::path::Path;
use std::sync::Arc;

use super::{Case, Config, Language, Registry, Run, Stop};
use crate::files::Tree;
use crate::options::{Kind, State};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Ending, Job, SYSTEM_PATH, Start};
use crate::sexp::Problem;

pub(super) fn register(registry: &mut Registry) {
    registry.register(Arc::new(Command(Config {
        name: "command".into(),
        display_name: "Any build and run commands".into(),
        compile_command: Some("(build CMD...)".into()),
        run_command: "(run CMD...)".into(),
        ..Config::default()
    })));
}

struct Command(Config);

impl Language for Command {
    fn config(&self) -> &Config {
        &self.0
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        if state.kind != Kind::Program {
            return Err(vec![
                state.problem_with("language", "the `command` language runs only program tests"),
            ]);
        }
        if state.settings.run.is_empty() {
            let problem = state.problem_with("language", "the `command` language does not know what to run");
            return Err(vec![problem.help("add an option such as (run \"./program\")")]);
        }
        Ok(base)
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let settings = run.settings();
        let built = run.attempt.memo.get((run.build_key(), &settings.build), || build(run))?;
        let command: Vec<String> =
            settings.run.iter().chain(settings.args.iter().flatten()).cloned().collect();
        let mut job = run.case_job(Start::Exec(command), None)?;
        let is_students = add_tools(run, &mut job, &settings.run[0])?;
        job.layers.push((Area::Work, built));
        let outcome = run.execute(&job)?;
        if is_students && matches!(outcome.ending, Ending::NotStarted(_)) {
            return Err(not_runnable(&settings.run[0]));
        }
        Ok(vec![run.judge_program(&job, &outcome)?])
    }
}

/// What the build adds to the working directory.
fn build(run: &mut Run) -> Result<Arc<Tree>, Stop> {
    let command = &run.settings().build;
    let Some(program) = command.first() else { return Ok(Arc::default()) };
    let mut job = run.build_job(Start::Exec(command.clone()), None)?;
    let is_students = add_tools(run, &mut job, program)?;
    job.collect.push((Area::Work, "".into()));
    let outcome = run.execute(&job)?;
    if is_students && matches!(outcome.ending, Ending::NotStarted(_)) {
        return Err(not_runnable(program));
    }
    Ok(Arc::new(Run::judge_build(outcome)?.files))
}

/// Lets a job run `program`. Returns whether that is something the student must supply or build.
fn add_tools(run: &Run, job: &mut Job, program: &str) -> Result<bool, Stop> {
    let chosen = run.settings().toolchain.as_deref().map(|chosen| run.find_program(chosen)).transpose()?;
    chosen.iter().for_each(|tool| tool.lend_to(job));
    let path = Path::new(program);
    if path.is_relative() && program.contains('/') {
        let name = path.strip_prefix(".").unwrap_or(path);
        // Archives and Windows lose the bit that lets a script run.
        let script = run.sources()?.tree.get(name).filter(|file| file.bytes.starts_with(b"#!")).cloned();
        let runnable = || Arc::new(Tree::from_iter(script.map(|file| (name, file.into_script()))));
        job.layers.push((Area::Work, run.attempt.memo.get((run.build_key(), name), runnable)));
        return Ok(run.state.assignment.provided.get(name).is_none());
    }
    let reachable = chosen.as_ref().is_some_and(|chosen| chosen.program.with_file_name(program).is_file())
        || SYSTEM_PATH.split(':').any(|dir| path.is_relative() && Path::new(dir).join(program).is_file())
        || run.settings().env.contains_key("PATH");
    if !reachable {
        run.find_program(path)?.lend_to(job);
    }
    Ok(false)
}

fn not_runnable(program: &str) -> Stop {
    Stop::new(Reason::MissingFile, format!("{program} was not handed in or built, or is not a program"))
}
