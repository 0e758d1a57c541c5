//! The `external` language: a staff program, `test.exe`, gives the mark.

use std::path::Path;
use std::sync::Arc;

use super::{Case, Config, Handling, Language, Registry, Run, Stop};
use crate::files::{self, Tree};
use crate::judge;
use crate::options::{Kind, State};
use crate::record::{CaseResult, Reason, Status};
use crate::sandbox::{Area, Ending, Start};
use crate::sexp::{Place, Problem};

const PROGRAM: &str = "test.exe";

pub(super) fn register(registry: &mut Registry) {
    registry.register(Arc::new(External(Config {
        name: "external".into(),
        display_name: "Any program that reports a mark".into(),
        run_command: format!("{PROGRAM} ARGS"),
        ..Config::default()
    })));
}

struct External(Config);

impl Language for External {
    fn config(&self) -> &Config {
        &self.0
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        if file.ends_with(PROGRAM) {
            state.set_kind(Kind::External, Place::Path(file.into())).into()
        } else {
            Handling::NotHandled
        }
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        if state.kind == Kind::External {
            return Ok(base);
        }
        let problem =
            Problem::at(&state.dir, format!("this test's language is `external`, but it has no {PROGRAM}"));
        Err(vec![problem.help("put one here, or in a directory above")])
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let mut command = vec![Area::Test.path(PROGRAM)];
        command.extend(run.settings().args.iter().flatten().cloned());
        let toolchain =
            run.settings().toolchain.as_deref().map(|chosen| run.find_program(chosen)).transpose()?;
        let mut job = run.case_job(Start::Exec(command), None)?;
        toolchain.inspect(|tool| tool.lend_to(&mut job));
        job.layers.extend(test_files(run)?.into_iter().map(|tree| (Area::Test, tree)));
        run.for_staff(&mut job);
        let outcome = run.execute(&job)?;
        let result = match &outcome.ending {
            // The limits are there for the student's code, which the program runs.
            Ending::Overran(_) => judge::ending(&outcome, None).unwrap_or_default(),
            Ending::NotStarted(why) => CaseResult::failed(
                Reason::Suite,
                format!("{PROGRAM} cannot be run; check its #! line ({why})"),
            ),
            _ => judge::reported_mark(&outcome, PROGRAM),
        };
        if result.status != Status::Deferred {
            return Ok(vec![run.judge_also_output(result, &job, &outcome)?]);
        }
        let mut judged = run.judge_output(&outcome)?;
        if judged.status == Status::Deferred && !result.message.is_empty() {
            judged.message = result.message;
        }
        Ok(vec![run.with_output(judged, &job, &outcome)])
    }
}

/// The files of each directory from the program's own down to the leaf.
fn test_files(run: &Run) -> Result<Vec<Arc<Tree>>, Stop> {
    let state = run.state;
    let program = &state.files[PROGRAM];
    let dirs: Vec<&Path> = state.dir.ancestors().take(state.depth - program.depth + 1).collect();
    let read = |dir: &Path| {
        let mut tree = Tree::default();
        for entry in dir.read_dir().map_err(|error| files::naming(dir, error))? {
            let path = entry?.path();
            if let Some(name) =
                path.file_name().filter(|name| path.is_file() && !files::is_litter(&name.to_string_lossy()))
            {
                let file = files::File::read(&path)?;
                tree.insert(name, if name == PROGRAM { file.into_script() } else { file });
            }
        }
        Ok(Arc::new(tree))
    };
    dirs.into_iter().rev().map(|dir| run.shared.get((PROGRAM, dir), || read(dir))).collect()
}
