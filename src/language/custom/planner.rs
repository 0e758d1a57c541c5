//! The Racket process that answers for a custom language while the suite is read. It runs only
//! staff's code, with no submission at hand, so it is not confined.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::SHARED;
use super::steps::{Step, absolute};
use crate::language::racket::runtime::{RACKET, SERVER};
use crate::options::State;
use crate::sexp::{Place, Problem};
use crate::value::{Value, wire};

/// Starts its process when it is first called.
pub struct Planner {
    file: PathBuf,
    process: Option<Process>,
    /// Why there is no process any more.
    broken: Option<Problem>,
    /// The call that the process's table is the result of.
    latest: Option<Arc<Step>>,
    /// The files that the definitions require by relative paths.
    required: Vec<PathBuf>,
}

impl Planner {
    pub fn new(file: &Path) -> Self {
        Self { file: file.into(), process: None, broken: None, latest: None, required: Vec::new() }
    }

    /// Makes a call that is about `place`, and returns its answer and the base's keys afterwards.
    /// Once the process is lost, the answer is none, and a directory that selects the language fails.
    pub fn call(
        &mut self,
        state: &State,
        step: &Arc<Step>,
        place: &Place,
    ) -> Result<Option<(String, Value)>, Problem> {
        if let Some(problem) = &self.broken {
            return if step.name == "initialize" { Err(problem.clone()) } else { Ok(None) };
        }
        let patience = Duration::from_secs_f64(state.settings.build_timeout);
        let process = match &mut self.process {
            Some(process) => process,
            None => {
                let process =
                    self.start(state, patience).inspect_err(|problem| self.broken = Some(problem.clone()))?;
                self.process.insert(process)
            }
        };

        let follows = step.earlier.as_ref().map(Arc::as_ptr) == self.latest.as_ref().map(Arc::as_ptr);
        let replayed = step.earlier.iter().filter(|_| !follows).flat_map(|earlier| earlier.chain());
        let replayed = Value::List(replayed.map(|earlier| earlier.request.clone()).collect());
        let reply = process.ask(&wire::encode([&(!follows).into(), &replayed, &step.request]), patience);
        self.latest = Some(step.clone());

        let failed = |how: &str| Problem {
            message: format!("{} in {} {how}", step.name, self.file.display()),
            place: place.clone(),
            help: None,
        };
        match reply.as_deref() {
            Ok([_, Value::String(answer), settings]) => Ok(Some((answer.clone(), settings.clone()))),
            Ok(raised) => Err(failed(&format!("raised an exception: {}", error_in(raised)))),
            Err(how) => {
                self.process = None;
                Err(self.broken.insert(failed(how)).clone())
            }
        }
    }

    /// Ends the process, since the suite has been read, and returns the files that the definitions require.
    pub fn finish(&mut self) -> Vec<PathBuf> {
        (self.process, self.latest) = (None, None);
        self.required.clone()
    }

    fn start(&mut self, state: &State, patience: Duration) -> Result<Process, Problem> {
        let problem = |message: String| Problem::at(&self.file, message);
        let needed = |why: String| problem(format!("a custom language needs Racket: {why}"));
        let racket = RACKET.find(state.settings.toolchain.as_deref()).map_err(needed)?;
        // The drivers are in memory once it has replied, so nothing is left on disk for long.
        let drivers = write_drivers().map_err(|error| needed(error.to_string()))?;
        let mut command = Command::new(&racket.program);
        command.arg("-S").arg(drivers.path()).arg("-t").arg(drivers.path().join("plan.rkt"));
        command.args(["-m", "--"]).arg(absolute(&self.file));
        // Racket cannot start for a user with no home, as in a container.
        command.env("HOME", std::env::home_dir().unwrap_or_else(|| drivers.path().into()));
        let process = Process::start(command).map_err(|error| needed(error.to_string()))?;

        let reply = process.reply(patience).map_err(|how| problem(format!("loading this language {how}")))?;
        let [_, Value::List(missing), Value::List(required)] = reply.as_slice() else {
            return Err(problem(format!("this language cannot be loaded: {}", error_in(&reply))));
        };
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().filter_map(Value::as_str).collect();
            let help = "write (provide initialize parse-option interpret-file run-test), and define each";
            return Err(problem(format!("this language does not provide {}", names.join(", "))).help(help));
        }
        // Racket takes either spelling of a module's file for the other.
        let spellings = |path: &Path| [path.with_extension("ss"), path.with_extension("rkt"), path.into()];
        let paths = required.iter().filter_map(Value::as_str).map(Path::new).flat_map(spellings);
        self.required = paths.filter(|path| path.is_file()).collect();
        Ok(process)
    }
}

fn error_in(reply: &[Value]) -> &str {
    reply.last().and_then(Value::as_str).unwrap_or_default()
}

fn write_drivers() -> io::Result<tempfile::TempDir> {
    let dir = tempfile::Builder::new().prefix("runtests-").tempdir()?;
    for (name, text) in
        SERVER.into_iter().chain(SHARED).chain([("plan.rkt", include_str!("driver/plan.rkt"))])
    {
        let path = dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(path, text)?;
    }
    Ok(dir)
}

/// The child, and its replies as a thread reads them.
struct Process {
    child: Child,
    replies: Receiver<Vec<Value>>,
}

impl Process {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut stdout = child.stdout.take().map(BufReader::new).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_reply(&mut stdout)).try_for_each(|reply| sender.send(reply))
        });
        Ok(Self { child, replies })
    }

    /// The error completes a sentence about the call.
    fn reply(&self, patience: Duration) -> Result<Vec<Value>, String> {
        self.replies.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => format!("did not finish within the `build-timeout` of {patience:?}"),
            RecvTimeoutError::Disconnected => "made Racket exit".into(),
        })
    }

    fn ask(&mut self, request: &[u8], patience: Duration) -> Result<Vec<Value>, String> {
        if let Some(stdin) = &mut self.child.stdin {
            // If it has gone, the missing reply says so.
            let _ = stdin.write_all(&[format!("{}\n", request.len()).as_bytes(), request].concat());
        }
        self.reply(patience)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have exited already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn read_reply(from: &mut BufReader<ChildStdout>) -> Option<Vec<Value>> {
    let (mut size, mut reply) = (String::new(), Vec::new());
    from.read_line(&mut size).ok()?;
    from.take(size.trim().parse().ok()?).read_to_end(&mut reply).ok()?;
    wire::decode(&reply).ok()
}
