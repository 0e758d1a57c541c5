//! The two servers that a case is forked from: Python with our driver, then one submission's code.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use super::TOOL;
use crate::files::File;
use crate::judge;
use crate::language::cache::Recipe;
use crate::language::function::Reply;
use crate::language::{Run, Stop};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Ending, Job, Limits, Outcome, Server, Start};
use crate::value::{Value, wire};

/// A file of the driver's package: its name and its source.
pub type Module = (&'static str, &'static str);

pub const DRIVER: &[Module] = &[
    ("__init__.py", include_str!("_runtests/__init__.py")),
    ("__main__.py", include_str!("_runtests/__main__.py")),
    ("call.py", include_str!("_runtests/call.py")),
    ("load.py", include_str!("_runtests/load.py")),
    ("program.py", include_str!("_runtests/program.py")),
    ("reply.py", include_str!("_runtests/reply.py")),
    ("script.py", include_str!("_runtests/script.py")),
    ("seeding.py", include_str!("_runtests/seeding.py")),
    ("wire.py", include_str!("_runtests/wire.py")),
];

const BUILD: Module = ("build.py", include_str!("_runtests/build.py"));

/// What the driver is to do: calls to functions of its modules, in order.
#[derive(Clone, Debug, Default, Hash)]
pub struct Request(Vec<u8>);

impl Request {
    /// Adds a call.
    pub fn step(self, module: &str, function: &str, arguments: impl IntoIterator<Item = Value>) -> Self {
        let arguments: Vec<Value> = arguments.into_iter().collect();
        self.encoded_step(module, function, arguments.len(), &wire::encode(&arguments))
    }

    /// Adds a call whose `count` arguments are in the wire format already.
    pub fn encoded_step(mut self, module: &str, function: &str, count: usize, arguments: &[u8]) -> Self {
        write!(self.0, "l{};", count + 2).expect("a vector takes every write");
        [module, function].map(Value::from).iter().for_each(|name| wire::write(name, &mut self.0));
        self.0.extend_from_slice(arguments);
        self
    }

    /// Seeds the generators, and then does `self`.
    pub fn seeded(&self, run: &Run) -> Vec<u8> {
        let seed = Value::integer(&run.settings().seed.to_string());
        [Self::default().step("seeding", "seed", seed).0.as_slice(), &self.0].concat()
    }
}

/// Python with the driver and the suite's `needs` loaded. It serves every submission.
#[derive(Clone)]
pub struct Runtime(pub Arc<Server>);

impl Runtime {
    /// Starts it in this worker, with `more` modules in the driver's package.
    pub fn start(run: &mut Run, more: &'static [Module]) -> Result<Self, Stop> {
        Self::start_with(run, more, Request::default())
    }

    /// As [`Runtime::start`], doing `first` before any submission is in reach.
    pub fn start_with(run: &mut Run, more: &'static [Module], first: Request) -> Result<Self, Stop> {
        let needs = &run.settings().needs;
        let names: Vec<_> = more.iter().map(|(name, _)| name).collect();
        let runtime = run.shared.get((run.bare_key(), needs, names, &first), || {
            let python = run.toolchain(&TOOL)?;
            let package = DRIVER.iter().chain(more).chain([&BUILD]);
            let recipe = Recipe {
                name: "python-driver",
                toolchain: &python,
                sources: package
                    .map(|(name, source)| (format!("_runtests/{name}"), File::new(source)))
                    .collect(),
                env: Vec::new(),
                commands: vec![vec![python.command(), "-Sm".into(), "_runtests.build".into()]],
            };
            let driver = recipe.get(run)?;
            let command = vec![python.command(), driver.path("_runtests/start.pyc")];
            let mut job = run.bare_job(Start::Exec(command), None);
            python.lend_to(&mut job);
            driver.attach(&mut job);
            job.lasting = true;
            job.env.push(("LD_BIND_NOW".into(), "1".into()));
            job.request =
                Request::default().step("load", "needs", needs.iter().map(|name| name.as_str().into())).0;
            job.request.extend(&first.0);
            Ok::<_, Stop>(Self(Arc::new(Server(job))))
        })?;
        run.start_runtime(&runtime.0, "Python")?;
        Ok(runtime)
    }

    /// Does `once` in a fork that stays, for the submission's cases to be forked from. If that leaves
    /// something which forks would share or lack, each case does `each_time` for itself instead.
    /// A failure or a hang is found here, once.
    pub fn load(&self, run: &mut Run, once: Request, each_time: Request) -> Result<Arc<Loaded>, Stop> {
        let settings = run.settings();
        let limits = Limits { cpu: Duration::from_secs_f64(settings.timeout), ..run.limits() };
        let key = (
            run.build_key(),
            Arc::as_ptr(&self.0),
            &once,
            settings.seed,
            limits.cpu,
            limits.memory,
            limits.output,
        );
        run.attempt.memo.get(key, || {
            let mut job = run.build_job(Start::Fork(self.0.clone()), None)?;
            job.limits = limits;
            job.request = once.clone().step("load", "check_forkable", []).seeded(run);
            let server = Arc::new(Server(job));
            let outcome = run.cells.start(&server)?;
            let unforkable = Reply::read(&outcome.result).is_ok_and(|reply| reply.tag == "unforkable");
            match outcome.ending {
                Ending::Ready if !outcome.left_traces => Ok(Arc::new(Loaded { server, prelude: Vec::new() })),
                _ if unforkable || outcome.ending == Ending::Ready => {
                    Ok(Arc::new(Loaded { server: self.0.clone(), prelude: each_time.seeded(run) }))
                }
                _ => Err(run.with_output(load_failure(&outcome), &server.0, &outcome).into()),
            }
        })
    }
}

/// A submission that is ready for its cases.
pub struct Loaded {
    server: Arc<Server>,
    prelude: Vec<u8>,
}

impl Loaded {
    /// The job that does `case` on freshly loaded code.
    pub fn job(&self, run: &Run, case: Request) -> Result<Job, Stop> {
        let mut job = run.case_job(Start::Fork(self.server.clone()), None)?;
        job.request = [self.prelude.as_slice(), &case.seeded(run)].concat();
        Ok(job)
    }
}

fn load_failure(outcome: &Outcome) -> CaseResult {
    let failure = match (judge::ending(outcome, None), Reply::read(&outcome.result)) {
        (Some(failure), _) => failure,
        (None, Ok(reply)) => failure_in(&reply),
        (None, Err(_)) => CaseResult::failed(Reason::RuntimeError, "the code exited"),
    };
    match failure.reason {
        Some(Reason::CompileError | Reason::Suite) => failure,
        _ => CaseResult { message: format!("while the code was loading: {}", failure.message), ..failure },
    }
}

/// The failure that a reply other than a result stands for.
pub fn failure_in(reply: &Reply) -> CaseResult {
    let reason = match reply.tag.as_str() {
        "syntax" => Reason::CompileError,
        "missing" => Reason::MissingFunction,
        "absent" => Reason::MissingFile,
        "wrong" => Reason::WrongAnswer,
        "memory" => Reason::Memory,
        "suite" => Reason::Suite,
        _ => Reason::RuntimeError,
    };
    CaseResult::failed(reason, judge::excerpt(reply.value.as_str().unwrap_or_default().as_bytes()))
}
