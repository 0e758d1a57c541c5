//! Running a class's shards as a Slurm job array, on a file system that the nodes share.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use super::{Error, Results, Shard, Store, count};
use crate::files::naming;

/// Set in a job's script, to the number of shards. A task runs the very command that was typed, and
/// knows by this that it is one.
const SHARDS: &str = "RUNTESTS_SLURM_SHARDS";
const MAX_ROUNDS: usize = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// With the pauses, about five minutes without an answer from the controller.
const MAX_SILENT_POLLS: usize = 30;

/// The shard that this process is to mark, if it is a task of our job array.
pub fn task() -> Option<Shard> {
    let variable = |name| std::env::var(name).ok();
    format!("{}/{}", variable("SLURM_ARRAY_TASK_ID")?, variable(SHARDS)?).parse().ok()
}

/// Tells the waiting command that a task marked all of its students.
pub fn task_finished(results: &Results, shard: Shard) -> io::Result<()> {
    let path = receipt(&results.store, shard.index);
    std::fs::write(&path, "").map_err(|error| naming(&path, error))
}

fn receipt(store: &Store, index: usize) -> PathBuf {
    store.own("slurm").join(format!("{index}.done"))
}

/// Submits `shards` tasks, waits, and submits again those that did not finish.
pub fn run(results: &Results, shards: usize, cpus: Option<usize>, tell: &dyn Fn(&str)) -> Result<(), Error> {
    let store = &results.store;
    let logs = std::path::absolute(store.own("slurm"))?;
    std::fs::create_dir_all(&logs).map_err(|error| naming(&logs, error))?;
    for old in logs.read_dir()? {
        std::fs::remove_file(old?.path())?;
    }
    let mut lost: Vec<_> = (1..=shards).collect();
    for round in 0..MAX_ROUNDS {
        let list = lost.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let mut sbatch = Command::new("sbatch");
        let array = if round == 0 { format!("1-{shards}") } else { list };
        sbatch.args(["--parsable", "--job-name=runtests", &format!("--array={array}")]);
        sbatch.arg(format!("--output={}/%A_%a.log", logs.to_string_lossy().replace('%', "%%")));
        sbatch.args(cpus.map(|cpus| format!("--cpus-per-task={cpus}")));
        let job = submit(sbatch, &script(shards)?)?;
        let again = if round == 0 { "" } else { "lost " };
        tell(&format!("submitted {} as Slurm job {job}", count(lost.len(), &format!("{again}shard"))));
        wait(&job)?;
        // Listing the folder, unlike asking for one name, gets past what NFS has cached.
        let done: Vec<_> = logs.read_dir()?.flatten().map(|entry| entry.file_name()).collect();
        lost.retain(|index| !done.iter().any(|name| receipt(store, *index).ends_with(name)));
        if lost.is_empty() {
            return Ok(());
        }
    }
    let (lost, logs) = (count(lost.len(), "shard"), logs.display());
    Err(io::Error::other(format!("{lost} did not finish in {MAX_ROUNDS} tries: see the logs in {logs}"))
        .into())
}

fn script(shards: usize) -> io::Result<Vec<u8>> {
    let mut script = format!("#!/bin/sh\nexport {SHARDS}={shards}\nexec").into_bytes();
    let program: OsString = std::env::current_exe()?.into();
    for word in [program].into_iter().chain(std::env::args_os().skip(1)) {
        // Quoted as bytes, since a path need not be text.
        let word = word.into_vec();
        let quoted = word.split(|byte| *byte == b'\'').collect::<Vec<_>>().join(&br"'\''"[..]);
        script.extend([b" '", &quoted[..], b"'"].concat());
    }
    script.push(b'\n');
    Ok(script)
}

/// The job's id.
fn submit(mut sbatch: Command, script: &[u8]) -> Result<String, Error> {
    let started = sbatch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child =
        started.map_err(|error| Error::Usage(format!("--slurm needs Slurm's sbatch on PATH: {error}")))?;
    // If sbatch stops reading, its own complaint says more than the broken pipe would.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(script));
    let output = child.wait_with_output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let job = printed.lines().last().and_then(|line| line.trim().split(';').next()?.parse::<u64>().ok());
    job.map(|job| job.to_string()).ok_or_else(|| failed("sbatch", &output).into())
}

/// Returns once the job has left the queue.
fn wait(job: &str) -> io::Result<()> {
    let (mut pause, mut silent) = (Duration::from_millis(250), 0);
    loop {
        std::thread::sleep(pause);
        pause = pause.mul_f32(1.2).min(LONGEST_PAUSE);
        let mut squeue = Command::new("squeue");
        // A user's default filters could hide the job, which would then seem to be over.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
        {
            squeue.env_remove(name);
        }
        let asked = squeue.args(["--noheader", "--format=%i", &format!("--jobs={job}")]).output();
        let output = asked.map_err(|error| naming("squeue".as_ref(), error))?;
        let is_forgotten = String::from_utf8_lossy(&output.stderr).contains("Invalid job id");
        if is_forgotten || (output.status.success() && output.stdout.trim_ascii().is_empty()) {
            return Ok(());
        }
        silent = if output.status.success() { 0 } else { silent + 1 };
        if silent == MAX_SILENT_POLLS {
            return Err(failed("squeue", &output));
        }
    }
}

fn failed(program: &str, output: &Output) -> io::Error {
    io::Error::other(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
}
