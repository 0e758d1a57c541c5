//! Checks of this machine: what confines student code, and which languages really run.

use std::error::Error;
use std::time::Duration;

use super::schemes::{self, Scheme};
use crate::language::{MB, Registry};
use crate::record::{Record, Status};
use crate::runner::Runner;
use crate::sandbox::{Job, Limits, MAX_PROCESSES, Method, SCRATCH_BYTES, Sandbox, Start};
use crate::submission::Submission;
use crate::suite::{Plan, Request};

const HOW_TO_CONFINE: &str = "to fix it, allow user namespaces (sysctl user.max_user_namespaces=10000, and on Debian \
    kernel.unprivileged_userns_clone=1),\nor use Linux 5.13 or later with `landlock` in the kernel's lsm= list";

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// It works.
    Good,
    /// It is not there, which matters only to a suite that needs it.
    Absent,
    /// It is there and does not work.
    Broken,
}

/// One check.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What was checked.
    pub subject: String,
    /// How it came out.
    pub health: Health,
    /// What was found, or how to fix it.
    pub detail: String,
}

fn finding(subject: &str, health: Health, detail: impl Into<String>) -> Finding {
    Finding { subject: subject.into(), health, detail: detail.into() }
}

/// The means of confinement, and what it stops.
pub fn protections(sandbox: &Sandbox) -> Vec<Finding> {
    let (means, network) = match sandbox.method() {
        Ok(Method::Landlock(version)) => (
            format!(
                "Landlock (version {version}) and seccomp, since user namespaces are refused here\n\
                 programs that name their own temporary files must use $TMPDIR, not /tmp"
            ),
            "no socket can be made",
        ),
        Ok(_) => ("namespaces and seccomp".into(), "an empty network of its own"),
        Err(fault) => return vec![finding("sandbox", Health::Broken, format!("{fault}\n{HOW_TO_CONFINE}"))],
    };
    let files = match canary_is_safe(sandbox) {
        Ok(true) => {
            finding("files", Health::Good, "a file outside the sandbox could be neither read nor changed")
        }
        Ok(false) => finding("files", Health::Broken, "a file outside the sandbox could be read or changed"),
        Err(error) => finding("files", Health::Broken, error.to_string()),
    };
    let limits = format!(
        "CPU and elapsed time, memory, output, {} MB of files, {MAX_PROCESSES} processes",
        SCRATCH_BYTES / MB
    );
    vec![
        finding("sandbox", Health::Good, means),
        files,
        finding("network", Health::Good, network),
        finding(
            "processes",
            Health::Good,
            "none outside can be signalled or traced, and none outlives its case",
        ),
        finding("limits", Health::Good, limits),
    ]
}

fn canary_is_safe(sandbox: &Sandbox) -> Result<bool, Box<dyn Error>> {
    let canary = tempfile::NamedTempFile::new()?;
    std::fs::write(&canary, "canary")?;
    canary.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))?;
    let script = r#"cat "$0"; echo changed > "$0"; echo done"#;
    let command = ["sh", "-c", script, &canary.path().to_string_lossy()].map(String::from);
    let limits = Limits { cpu: Duration::from_secs(10), memory: 256 * MB, output: MB };
    let outcome = sandbox.cells().run(&Job::new(Start::Exec(command.into()), limits))?;
    Ok(outcome.stdout == b"done\n" && std::fs::read(&canary)? == b"canary")
}

/// For each language that has a toolchain, whether its example assignment earns full marks. Each is
/// run as the iterator reaches it. `only` is a registered name.
pub fn languages<'a>(
    registry: &'a Registry,
    sandbox: &'a Sandbox,
    only: Option<&'a str>,
) -> impl Iterator<Item = Finding> + 'a {
    schemes::names().filter(move |name| only.is_none_or(|only| schemes::family(only) == *name)).filter_map(
        move |name| {
            let tool = registry.get(name)?.config().tool?;
            let found = match tool.find(None) {
                Ok(found) => found,
                Err(why) => return Some(finding(name, Health::Absent, why)),
            };
            let version = tool.version(&found).unwrap_or_else(|| found.command());
            sandbox.method().ok()?;
            Some(match mark_example(name, registry, sandbox) {
                Ok(()) => finding(name, Health::Good, version),
                Err(error) => {
                    let advice =
                        format!("to fix it, {}, or name a working one with (toolchain PATH)", tool.install);
                    finding(name, Health::Broken, format!("{version}\n{error}\n{advice}"))
                }
            })
        },
    )
}

fn mark_example(name: &str, registry: &Registry, sandbox: &Sandbox) -> Result<(), Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    Scheme::find(name, registry).ok_or("it has no example")?.copy_to(dir.path())?;
    let plan = Plan::read(dir.path(), &Request::default(), registry).map_err(|problems| {
        problems.into_iter().map(|problem| problem.message).collect::<Vec<_>>().join("\n")
    })?;
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    let runner = Runner { plan: &plan, sandbox: sandbox.clone(), jobs, keep_output: false };
    let record = Record::new(runner.mark(Submission::open(&dir.path().join("solution"), &[])?, &|_, _| {})?);
    match record.tests.into_iter().find(|test| !matches!(test.status, Status::Passed | Status::Deferred)) {
        Some(test) => Err(test.message.into()),
        None => Ok(()),
    }
}
