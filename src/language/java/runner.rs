//! Runs a case of each kind on a JVM: the submission's shared one if that is safe, or else its own.

use std::sync::Arc;

use super::build::Build;
use super::jdk::{Jdk, Libraries};
use super::junit::{Adapter, UnitTest};
use super::source::qualified;
use super::{Java, types};
use crate::judge;
use crate::language::function::{self, Call, Functions};
use crate::language::resident::{self, Asked, Runtime, StaffSource};
use crate::language::{self, MB, Run, Stop};
use crate::options::Kind;
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Ending, Job, Outcome, Server};
use crate::value::{Value, wire};

/// Deep enough that whether a recursion fits does not turn on what has been compiled so far.
const STACK_MEGABYTES: u64 = 64;

/// For classes, compiled code and the compiler's own work. The heap's limit is what stops a case.
const JVM_MEGABYTES: u64 = 192;

/// A shared JVM gets its input in the request, where it takes up heap.
const MAX_SHARED_INPUT: usize = 256 << 10;

/// Runs and judges a function case.
pub fn call(run: &mut Run, java: &Java) -> Result<CaseResult, Stop> {
    let call = Call::of(run)?;
    let build = Build::of(run, &[])?;
    let signature = &call.signature;
    let searched = build.classes.iter().filter(|built| built.is_root).map(|built| built.name.as_str());
    let parameters =
        signature.parameters.iter().map(|given| types::shape(&given.ty, given.spelling.as_deref()));
    let mut request = wire::encode(&[
        searched.collect::<Vec<_>>().into(),
        java.declaration(signature).unwrap_or_default().into(),
        Value::List(parameters.collect()),
        types::shape(&signature.returns, None),
    ]);
    request.extend(call.request());
    let Asked { job, outcome } = ask(run, &build, None, "call", &request)?;
    function::judge(run, java, &job, &outcome)
}

/// Runs and judges the student's program, or the staff main.
pub fn program(run: &mut Run) -> Result<CaseResult, Stop> {
    let staff = StaffSource::main_of(run.state);
    let build = Build::of(run, staff.map(std::slice::from_ref).unwrap_or_default())?;
    let token = staff.map(|_| language::token()).transpose()?;
    let main = match staff {
        None => build.main(&run.settings().loadcode)?,
        Some(file) => {
            let mut own = build.classes.iter().filter(|built| built.is_staff && built.file == file.name());
            own.find(|built| built.class.has_main)
                .ok_or_else(|| Stop::new(Reason::Suite, "Test.java has no main method"))?
        }
    };
    // A hook of the student's could halt with 0 while staff's exit with 1 is under way.
    let mut used =
        build.classes.iter().filter(|built| !built.is_staff).flat_map(|built| &built.class.members);
    let trusts_exit = staff.is_some() && !used.any(|member| member.name == "halt");
    let may_exit =
        build.classes.iter().filter(|built| trusts_exit && built.is_staff).map(|built| built.name.as_str());
    let request = wire::encode(&[
        main.name.as_str().into(),
        run.settings().args.clone().unwrap_or_default().into(),
        token.clone().unwrap_or_default().into(),
        may_exit.collect::<Vec<_>>().into(),
    ]);
    ask(run, &build, None, "program", &request)?.judge_program(run, token.as_deref())
}

/// Runs and judges one JUnit test.
pub fn unit_test(run: &mut Run) -> Result<CaseResult, Stop> {
    let test: &UnitTest =
        run.case.data().ok_or_else(|| Stop::new(Reason::System, "this case is not a unit test"))?;
    let adapter = Adapter::of(run, test.framework)?;
    let build = Build::of(run, &test.files)?;
    let token = language::token()?;
    let mut which = vec![qualified(&build.package, &test.class), test.method.clone()];
    which.extend(test.invocation.map(|number| number.to_string()));
    let request = wire::encode(&[token.as_str().into(), which.into()]);
    let asked = ask(run, &build, Some(&adapter), "test", &request)?;
    let told = [
        ("wrong", Reason::WrongAnswer),
        ("memory", Reason::Memory),
        ("raised", Reason::RuntimeError),
        ("failed", Reason::RuntimeError),
    ];
    let failure =
        told.into_iter().find_map(|(tag, reason)| Some(CaseResult::failed(reason, asked.said(tag)?)));
    let result = judge::ending(&asked.outcome, None).or(failure).unwrap_or_else(|| {
        if asked.said("returned") == Some(token) {
            CaseResult::passed()
        } else {
            CaseResult::failed(Reason::RuntimeError, "the code exited before the test had finished")
        }
    });
    let result = CaseResult { message: named(&run.case.name, &result.message), ..result };
    run.judge_also_output(result, &asked.job, &asked.outcome)
}

fn named(test: &str, message: &str) -> String {
    let kinds = [
        "java.lang.AssertionError: ",
        "org.opentest4j.AssertionFailedError: ",
        "org.junit.ComparisonFailure: ",
    ];
    let message = kinds.iter().find_map(|kind| message.strip_prefix(kind)).unwrap_or(message);
    if message.is_empty() { String::new() } else { format!("{test}: {message}") }
}

/// The old generation alone is as large as the limit, so that one array can use all of it.
fn heap_megabytes(run: &Run) -> (u64, u64) {
    let old = (run.limits().memory / MB).clamp(8, 1 << 16);
    (old, (old / 8).clamp(2, 32))
}

fn server(run: &mut Run, build: &Build, adapter: Option<&Adapter>, role: &str) -> Result<Job, Stop> {
    let (jdk, libraries) = (Jdk::of(run)?, Libraries::of(run)?);
    let (old, young) = heap_megabytes(run);
    let mut flags = vec![
        format!("-Xmx{}m", old + young),
        format!("-Xms{}m", old.min(64) + young),
        format!("-Xmn{young}m"),
        format!("-Xss{STACK_MEGABYTES}m"),
        "-XX:+ExitOnOutOfMemoryError".into(),
        // Otherwise an exception loses its message and trace once earlier cases have thrown many.
        "-XX:-OmitStackTraceInFastThrow".into(),
    ];
    flags.extend(run.settings().flags.iter().filter(|flag| *flag == "--enable-preview").cloned());
    let mut arguments = vec![role.into(), Area::Kit.path("classes")];
    match adapter {
        Some(adapter) => arguments.extend([adapter.class.clone(), Area::Kit.path("adapter")]),
        None => arguments.push(String::new()),
    }
    arguments.extend(libraries.path.iter().cloned());
    let mut job = jdk.job(run, flags, arguments, &libraries);
    job.layers.extend(adapter.map(|adapter| (Area::Kit, adapter.kit.clone())));
    job.layers.push((Area::Kit, build.kit.clone()));
    Ok(job)
}

fn ask(
    run: &mut Run,
    build: &Arc<Build>,
    adapter: Option<&Adapter>,
    kind: &str,
    rest: &[u8],
) -> Result<Asked, Stop> {
    #[derive(Clone)]
    struct Shared(Arc<Server>);

    let job = resident::case_job(run, Vec::new())?;
    // Staff's checks may be `assert` statements. A student's own are off, as they are under `java`.
    let assertions = matches!(run.state.kind, Kind::StaffMain | Kind::Unit);
    let with_input = |input: &[u8]| {
        // A string must be UTF-8, so each byte goes as one character.
        let input: String = input.iter().copied().map(char::from).collect();
        let request = [&wire::encode(&[kind.into(), assertions.into(), input.into()])[..], rest].concat();
        Job { request, ..job.clone() }
    };
    let is_out_of_memory = |outcome: &Outcome| {
        let said = |printed| {
            memchr::memmem::find(printed, b"Terminating due to java.lang.OutOfMemoryError").is_some()
        };
        outcome.ending == Ending::Exited(3) && (said(&outcome.stderr) || said(&outcome.stdout))
    };
    let allowance = (heap_megabytes(run).1 + STACK_MEGABYTES + JVM_MEGABYTES) * MB;
    let runtime = Runtime { name: "Java", allowance, is_out_of_memory };
    if build.is_contained && job.stdin.len() <= MAX_SHARED_INPUT {
        let key = (Arc::as_ptr(build).addr(), run.limits().memory, adapter.map(|adapter| &adapter.class));
        let Shared(server) = run
            .attempt
            .memo
            .get(key, || server(run, build, adapter, "shared").map(|job| Shared(Arc::new(Server(job)))))?;
        if let Some(asked) = runtime.ask_shared(run, &server, with_input(&job.stdin))? {
            return Ok(asked);
        }
    }
    let server = server(run, build, adapter, "alone")?;
    runtime.ask_alone(run, server, with_input(&[]))
}
