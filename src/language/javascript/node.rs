//! Starting Node with our driver, and giving it a case.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use serde_json::json;

use super::outline::Outline;
use crate::files::{File, Tree};
use crate::judge;
use crate::language::function::Call;
use crate::language::resident::{self, Asked, Runtime, StaffSource};
use crate::language::{self, MB, Run, Stop, Tool};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Area, Ending, Job, Limit, Outcome, Server, Start};
use crate::value::{Value, wire};

pub const NODE: Tool = Tool {
    names: &["node", "nodejs"],
    version_args: &["--version"],
    locate_args: &["-p", "process.execPath"],
    install: "install Node.js 18 or later (Debian: apt install nodejs)",
};

pub const DRIVER: [(&str, &str); 7] = [
    ("main.js", include_str!("driver/main.js")),
    ("call.js", include_str!("driver/call.js")),
    ("failure.js", include_str!("driver/failure.js")),
    ("loader.js", include_str!("driver/loader.js")),
    ("program.js", include_str!("driver/program.js")),
    ("realm.js", include_str!("driver/realm.js")),
    ("wire.js", include_str!("driver/wire.js")),
];

static KIT: LazyLock<Arc<Tree>> = LazyLock::new(|| {
    let mut kit: Tree = DRIVER.iter().map(|(name, text)| (name, File::new(text))).collect();
    // Otherwise a package.json anywhere above could make the driver's files ES modules.
    kit.insert("package.json", File::new("{}"));
    Arc::new(kit)
});

/// The size of each of the three spaces that V8 keeps for new objects.
fn young_megabytes(run: &Run) -> u64 {
    (run.limits().memory / MB / 32).clamp(1, 16)
}

fn runtime(run: &Run) -> Runtime {
    let is_out_of_memory = |outcome: &Outcome| {
        let said = |words: &str| memchr::memmem::find(&outcome.stderr, words.as_bytes()).is_some();
        matches!(outcome.ending, Ending::Signalled(_))
            && (said("out of memory") || said("invalid size error"))
    };
    Runtime { name: "Node", allowance: (3 * young_megabytes(run) + 16) * MB, is_out_of_memory }
}

/// A job that runs the driver with these arguments.
fn driver(run: &Run, arguments: &[&str]) -> Result<Job, Stop> {
    let node = run.toolchain(&NODE)?;
    let mut command = vec![
        node.command(),
        "--experimental-vm-modules".into(),
        "--no-warnings".into(),
        // V8 collects garbage by the heap's limit, so it has to know ours.
        format!("--max-old-space-size={}", (run.limits().memory / MB).clamp(8, 1 << 20) + 8),
        format!("--max-semi-space-size={}", young_megabytes(run)),
        "--v8-pool-size=1".into(),
    ];
    command.extend(run.settings().flags.iter().cloned());
    command.push(Area::Kit.path("main.js"));
    command.extend(arguments.iter().map(|argument| argument.to_string()));
    let mut job = run.bare_job(Start::Exec(command), Some(&node));
    job.layers.push((Area::Kit, KIT.clone()));
    Ok(job)
}

/// Has the driver look at staff's files alone, so that no student can bring on an `error`.
fn check_suite(run: &mut Run, arguments: &[&str]) -> Result<(), Stop> {
    let main = StaffSource::main_of(run.state);
    let key = ("node", run.bare_key(), arguments, main.map(|main| &main.path));
    run.shared.get(key, || {
        let mut job = driver(run, arguments)?;
        job.layers.push((Area::Work, run.state.assignment.provided.clone()));
        job.layers.extend(staff_layer(run));
        let outcome = run.execute(&job)?;
        match judge::ending(&outcome, Some(0)) {
            Some(_) => Err(Stop::new(Reason::Suite, judge::excerpt(&outcome.stderr))),
            None => Ok(()),
        }
    })
}

fn staff_layer(run: &Run) -> Option<(Area, Arc<Tree>)> {
    let main = StaffSource::main_of(run.state)?;
    Some((Area::Work, Arc::new(Tree::from_iter([(main.name(), File::new(&main.text))]))))
}

/// What loading can depend on: the files in order, the time allowed, the input and the arguments.
type Load = (Vec<String>, Duration, Arc<[u8]>, Option<Vec<String>>);

/// One submission's files, and how its function cases are run.
#[derive(Debug)]
pub struct Student {
    outline: Outline,
    server: Arc<Server>,
    /// Set once its code has reached for more of Node than a fresh context has.
    needs_node: AtomicBool,
    /// Code that never finishes loading is waited for once, not for every case.
    hangs: Mutex<HashMap<Load, Outcome>>,
}

impl Student {
    /// The submission as this test sees it.
    pub fn of(run: &mut Run) -> Result<Arc<Self>, Stop> {
        let settings = run.settings();
        if !settings.needs.is_empty() {
            let modules = settings.needs.iter().map(String::as_str);
            check_suite(run, &std::iter::once("needs").chain(modules).collect::<Vec<_>>())?;
        }
        run.attempt.memo.get((run.build_key(), run.limits().memory, &settings.flags), || {
            let outline = Outline::of(&*run.sources()?);
            let server = Arc::new(Server(driver(run, &["shared"])?));
            Ok(Arc::new(Self {
                outline,
                server,
                needs_node: AtomicBool::new(false),
                hangs: Mutex::default(),
            }))
        })
    }

    fn job(&self, run: &Run, mut plan: serde_json::Value, rest: &[u8]) -> Result<Job, Stop> {
        plan["args"] = json!(run.settings().args.as_deref().unwrap_or_default());
        let mut request = wire::encode([&Value::from(plan.to_string())]);
        request.extend(rest);
        let mut job = resident::case_job(run, request)?;
        // Beneath the test's own `files`, which win over the student's.
        job.layers.insert(1, (Area::Work, self.outline.recoded.clone()));
        job.layers.extend(staff_layer(run));
        Ok(job)
    }

    /// Makes the case's call in a fresh context, or in a fresh Node if that is not enough.
    pub fn call(&self, run: &mut Run) -> Result<Asked, Stop> {
        let call = Call::of(run)?;
        let search = self.outline.search_order(&call.signature.function);
        let plan = json!({ "declared": self.outline.declared(), "search": search });
        let job = self.job(run, plan, &call.request())?;
        let settings = run.settings();
        let start = (search, run.limits().cpu, job.stdin.clone(), settings.args.clone());
        let hangs = || self.hangs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outcome) = hangs().get(&start) {
            return Ok(Asked { job, outcome: outcome.clone() });
        }
        let mut asked = None;
        if !self.needs_node.load(Ordering::Relaxed) {
            asked = runtime(run).ask_shared(run, &self.server, job.clone())?;
        }
        if asked.take_if(|asked| asked.said("alone").is_some()).is_some() {
            self.needs_node.store(true, Ordering::Relaxed);
        }
        let asked = match asked {
            Some(asked) => asked,
            None => runtime(run).ask_alone(run, driver(run, &["alone"])?, job)?,
        };
        // The driver writes a message once the code has loaded.
        let timed_out = matches!(asked.outcome.ending, Ending::Overran(Limit::Cpu | Limit::Elapsed));
        if timed_out && asked.outcome.message.is_empty() {
            hangs().insert(start, asked.outcome.clone());
        }
        blame(run, asked)
    }

    /// Runs and judges the student's program, or the staff main.
    pub fn program(&self, run: &mut Run) -> Result<CaseResult, Stop> {
        let (plan, token) = match StaffSource::main_of(run.state) {
            Some(main) => {
                let token = language::token()?;
                let (main, declared) = (main.name().to_string_lossy(), self.outline.declared());
                let staff: Vec<_> = provided_scripts(run).chain([main.to_string()]).collect();
                (json!({ "declared": declared, "main": main, "staff": staff, "token": token }), Some(token))
            }
            None => {
                let unnamed = || Stop::new(Reason::Suite, "`loadcode` does not name a file to run");
                let main = self.outline.main().ok_or_else(unnamed)?.to_string_lossy();
                (json!({ "declared": [], "main": main, "staff": [] }), None)
            }
        };
        let asked = runtime(run).ask_alone(run, driver(run, &["alone"])?, self.job(run, plan, &[])?)?;
        blame(run, asked)?.judge_program(run, token.as_deref())
    }
}

fn provided_scripts<'a>(run: &Run<'a>) -> impl Iterator<Item = String> + 'a {
    let scripts = run.state.assignment.provided.files.keys().filter(|path| super::outline::is_script(path));
    scripts.map(|path| path.to_string_lossy().into_owned())
}

/// Stops at a file that does not compile, which is the suite's fault if it is staff's.
fn blame(run: &mut Run, asked: Asked) -> Result<Asked, Stop> {
    let Some(message) = asked.said("syntax") else { return Ok(asked) };
    // The reply could be forged, so the file is compiled again with no student's code about.
    let main = StaffSource::main_of(run.state).map(|main| main.name().to_string_lossy().into_owned());
    let named = provided_scripts(run).chain(main).find(|name| message.starts_with(&format!("{name}:")));
    if let Some(name) = named {
        check_suite(run, &["check", &name])?;
    }
    Err(Stop::new(Reason::CompileError, format!("the code does not compile\n{message}")))
}
