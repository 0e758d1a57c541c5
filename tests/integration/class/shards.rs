//! Sharing a class among runs, and among a real Slurm cluster's jobs.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use super::{RIGHT, alternating};
use crate::support::{finish, have, repository};

#[test]
fn shards_add_up_and_never_show_a_stale_mark() {
    let course = alternating(4);
    let runs = ["1/3", "2/3", "3/3"]
        .map(|shard| course.marking(&["--shard", shard]).stdout(Stdio::null()).spawn().unwrap());
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!(course.totals(), "s0=2, s1=1, s2=2, s3=1");
    course.write("a1/in/q2/t/output", "5\n");
    course.mark(&["--shard=2/2"]).exits(0);
    assert_eq!(course.totals(), "s0=, s1=2, s2=, s3=2");
    for shard in ["0/2", "3/2", "2"] {
        course.mark(&["--shard", shard]).exits(2).says(&["I/N"]);
    }
}

/// A private one-node cluster: the one that `.ci/run` started, or else one of this test's own.
struct Cluster {
    dir: String,
    is_own: bool,
}

impl Cluster {
    fn start() -> Self {
        if let Ok(dir) = std::env::var("RUNTESTS_SLURM_DIR") {
            return Self { dir, is_own: false };
        }
        let exports = finish(Command::new(repository(".ci/slurm")).arg("start")).exits(0).stdout;
        Self { dir: exports.trim().rsplit('=').next().unwrap().to_owned(), is_own: true }
    }

    fn reach(&self, mut command: Command) -> Command {
        command.env("SLURM_CONF", format!("{}/slurm.conf", self.dir)).env("RUNTESTS_SLURM_DIR", &self.dir);
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.is_own {
            finish(self.reach(Command::new(repository(".ci/slurm"))).arg("stop"));
        }
    }
}

#[test]
fn slurm_runs_the_shards_and_a_lost_one_again() {
    if !have("sbatch") || !have("/usr/sbin/slurmctld") {
        return;
    }
    let (cluster, course) = (Cluster::start(), alternating(4));
    course.mark(&["--shard=1/2"]).exits(0);
    course.write("handins/s0/a.sh", format!("{RIGHT}\n"));
    // While this is held the second task cannot finish, so the test cannot be too late to cancel it.
    let lock = std::fs::File::create(course.join("results/.runtests/shard-2-of-2.lock")).unwrap();
    lock.lock().unwrap();
    let mut run = cluster
        .reach(course.marking(&["--slurm", "2"]))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut told, mut stderr) = (String::new(), BufReader::new(run.stderr.take().unwrap()));
    stderr.read_line(&mut told).unwrap();
    let job = told
        .trim()
        .strip_prefix("submitted 2 shards as Slurm job ")
        .unwrap_or_else(|| panic!("{told}"))
        .to_owned();
    finish(cluster.reach(Command::new("scancel")).arg(format!("{job}_2"))).exits(0);
    stderr.read_line(&mut told).unwrap();
    drop(lock);
    stderr.read_to_string(&mut told).unwrap();
    assert!(run.wait().unwrap().success() && told.contains("submitted 1 lost shard"), "{told}");
    assert_eq!(course.totals(), "s0=2, s1=1, s2=2, s3=1");
}

#[test]
fn without_slurm_the_flag_says_what_is_missing() {
    let course = alternating(1);
    finish(course.marking(&["--slurm=2"]).env("PATH", course.path())).exits(2).says(&["sbatch"]);
}
