//! What Java and JavaScript share. Neither can fork, so a case is a request to a resident runtime.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::judge;
use crate::language::function::Reply;
use crate::language::{Handling, Run, Stop, staff_main};
use crate::options::{Kind, State};
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Ending, Job, Limit, Outcome, Server, Start};
use crate::sexp::{Place, Problem};

/// A file of the suite that is built with the student's.
#[derive(Debug)]
pub struct StaffSource {
    /// Where it is in the suite.
    pub path: PathBuf,
    /// Its content.
    pub text: String,
}

impl StaffSource {
    /// Reads it while the suite is read.
    pub fn read(path: &Path) -> Result<Arc<Self>, Problem> {
        let bytes = std::fs::read(path).map_err(|error| Problem::at(path, error.to_string()))?;
        Ok(Arc::new(Self { path: path.into(), text: files::decode(&bytes).into_owned() }))
    }

    /// Its name in the working directory.
    pub fn name(&self) -> &Path {
        self.path.file_name().unwrap_or_default().as_ref()
    }

    /// The staff main of a test of that kind.
    pub fn main_of(state: &State) -> Option<&Arc<Self>> {
        state.get().filter(|_| state.kind == Kind::StaffMain)
    }
}

/// Handles a staff main called `name`, and files of function cases.
pub fn interpret_file(state: &mut State, file: &Path, name: &str) -> Handling {
    if file.file_name().is_none_or(|found| found != name) {
        return crate::language::function::interpret_file(state, file);
    }
    let read = StaffSource::read(file).map(|source| state.set(source));
    read.and_then(|()| state.set_kind(Kind::StaffMain, Place::Path(file.into()))).into()
}

/// How one runtime differs from the other.
#[derive(Debug)]
pub struct Runtime {
    /// Its name in messages.
    pub name: &'static str,
    /// Resident bytes that it may hold besides the case's own data.
    pub allowance: u64,
    /// Whether it ended by saying that its heap is full.
    pub is_out_of_memory: fn(&Outcome) -> bool,
}

/// A case that has been run.
#[derive(Debug)]
pub struct Asked {
    /// What it was given.
    pub job: Job,
    /// What it did.
    pub outcome: Outcome,
}

impl Runtime {
    /// Gives the case to a server that other cases use too. There is no answer if it runs out of
    /// memory there, since what earlier cases left on the heap must not count against it.
    pub fn ask_shared(&self, run: &mut Run, server: &Arc<Server>, job: Job) -> Result<Option<Asked>, Stop> {
        let asked = self.ask(run, server, job)?;
        Ok(Some(asked).filter(|asked| asked.outcome.ending != Ending::Overran(Limit::Memory)))
    }

    fn ask(&self, run: &mut Run, server: &Arc<Server>, mut job: Job) -> Result<Asked, Stop> {
        run.start_runtime(server, self.name)?;
        job.start = Start::Ask(server.clone());
        job.limits.memory = job.limits.memory.saturating_add(self.allowance);
        let mut outcome = run.execute(&job)?;
        outcome.limits = run.limits();
        if (self.is_out_of_memory)(&outcome) {
            outcome.ending = Ending::Overran(Limit::Memory);
        }
        Ok(Asked { job, outcome })
    }

    /// Starts `server` for this case alone, with the case's input. It is asked rather than simply
    /// run, so that its start-up is outside the case's limits.
    pub fn ask_alone(&self, run: &mut Run, mut server: Job, job: Job) -> Result<Asked, Stop> {
        server.stdin = job.stdin.clone();
        let server = Arc::new(Server(server));
        let asked = self.ask(run, &server, job);
        run.cells.stop(&server);
        asked
    }
}

/// The case's job, which a [`Runtime`] will give to a server.
pub fn case_job(run: &Run, request: Vec<u8>) -> Result<Job, Stop> {
    Ok(Job { request, channels: true, ..run.case_job(Start::Exec(Vec::new()), None)? })
}

impl Asked {
    /// The text of the reply, if it has this tag.
    pub fn said(&self, tag: &str) -> Option<String> {
        let reply = Reply::read(&self.outcome.result).ok().filter(|reply| reply.tag == tag)?;
        Some(judge::excerpt(reply.value.as_str()?.as_bytes()))
    }

    /// Judges a program, or a staff main if there is a `token`.
    pub fn judge_program(mut self, run: &mut Run, token: Option<&str>) -> Result<CaseResult, Stop> {
        let raised = self.said("raised");
        if self.said("memory").is_some() {
            self.outcome.ending = Ending::Overran(Limit::Memory);
        } else if matches!(self.outcome.ending, Ending::Ready | Ending::Exited(0)) {
            // The driver outlives an uncaught error, which would have ended the program with 1.
            self.outcome.ending = Ending::Exited(raised.is_some().into());
        }
        let Self { job, outcome } = &self;
        let result = match token {
            Some(token) => {
                staff_main::judge(run, job, outcome, self.said("returned").as_deref() == Some(token))?
            }
            None => run.judge_program(job, outcome)?,
        };
        // The error says more than the exit code that stands for it.
        Ok(match raised.filter(|_| result.reason == Some(Reason::RuntimeError)) {
            Some(message) => CaseResult { message, ..result },
            None => result,
        })
    }
}
