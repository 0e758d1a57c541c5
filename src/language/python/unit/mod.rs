//! pytest and unittest files: each test is a case, forked from its file as collected.

mod listing;
mod staff;

use std::sync::Arc;

use super::runtime::{Module, Request, Runtime, failure_in};
use crate::judge;
use crate::language::function::Reply;
use crate::language::{Case, Run, Stop};
use crate::options::State;
use crate::record::{CaseResult, Reason};
use crate::sexp::Problem;
use listing::{Listed, Listing};
use staff::Staff;
pub use staff::is_support;

const DRIVER: &[Module] = &[
    ("unit/__init__.py", include_str!("../_runtests/unit/__init__.py")),
    ("unit/cases.py", include_str!("../_runtests/unit/cases.py")),
    ("unit/imports.py", include_str!("../_runtests/unit/imports.py")),
    ("unit/pytest.ini", "[pytest]\n"),
    ("unit/rewritten.py", include_str!("../_runtests/unit/rewritten.py")),
    ("unit/stubs.py", include_str!("../_runtests/unit/stubs.py")),
    ("unit/with_pytest.py", include_str!("../_runtests/unit/with_pytest.py")),
    ("unit/with_unittest.py", include_str!("../_runtests/unit/with_unittest.py")),
];

/// Each of `base` stands for all the files' tests, which only running Python can list.
pub fn cases(state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
    let staff = Arc::new(Staff::read(state).map_err(|why| vec![state.problem_with("unit", why)])?);
    Ok(base
        .into_iter()
        .map(|case| Case { data: Some(staff.clone()), helpers: staff.sources.clone(), ..case })
        .collect())
}

pub fn run(run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
    let staff: &Staff = run.case.data().ok_or_else(|| Stop::new(Reason::System, "this is no unit test"))?;
    let mut state = run.state.clone();
    state.settings_mut().files.push(staff.tree.clone());
    let run = &mut Run { state: &state, cells: run.cells, ..*run };

    let arguments = [staff.framework.into(), staff.starts_ahead.into()];
    let preload = Request::default().step("unit.cases", "preload", arguments);
    let runtime = Runtime::start_with(run, DRIVER, preload)?;
    let files = run.shared.get(std::ptr::from_ref(staff), || listing::list(run, &runtime, staff))?;
    let mut results = Vec::new();
    let all = files.iter().flat_map(|listing| listing.tests.iter().map(move |test| (listing, test)));
    let all: Vec<_> = all.collect();
    for same_file in all[run.part.of(all.len())].chunk_by(|a, b| a.0.file == b.0.file) {
        let Listing { file, compiled, .. } = same_file[0].0;
        let loaded = run.sources().and_then(|sources| {
            let arguments = [super::text(file), staff.layout(run.state, &sources.paths), compiled.clone()];
            let load = Request::default().step("unit.cases", "load", arguments);
            runtime.load(run, load.clone(), load).map_err(students_own)
        });
        for (_, test) in same_file {
            let result = loaded.clone().and_then(|loaded| run_one(run, &loaded, test));
            let prefix = if staff.tests.len() > 1 { format!("{}::", file.display()) } else { String::new() };
            results.push(CaseResult { name: prefix + &test.name, ..result.unwrap_or_else(|stop| *stop.0) });
        }
    }
    Ok(results)
}

/// The file has loaded without the student's code, so a failure with it is not the suite's.
fn students_own(stop: Stop) -> Stop {
    if stop.0.reason == Some(Reason::Suite) { Stop::new(Reason::RuntimeError, stop.0.message) } else { stop }
}

fn run_one(run: &mut Run, loaded: &super::runtime::Loaded, test: &Listed) -> Result<CaseResult, Stop> {
    let token = crate::language::token()?;
    let job = loaded.job(
        run,
        Request::default().step("unit.cases", "run", [token.as_str().into(), test.place.clone()]),
    )?;
    let outcome = run.execute(&job)?;
    // A case that must load the file for itself reports a failure to load without the token.
    let signed = outcome.result.strip_prefix(token.as_bytes());
    let result = match (judge::ending(&outcome, None), Reply::read(signed.unwrap_or(&outcome.result))) {
        (Some(failure), _) => failure,
        (None, Ok(reply)) if reply.tag == "passed" && signed.is_some() => CaseResult::passed(),
        (None, Ok(reply)) if signed.is_some() => failure_in(&reply),
        (None, Ok(reply)) if reply.tag != "passed" => *students_own(failure_in(&reply).into()).0,
        (None, _) => CaseResult::failed(Reason::RuntimeError, "the code exited before the test had finished"),
    };
    run.judge_also_output(result, &job, &outcome)
}
