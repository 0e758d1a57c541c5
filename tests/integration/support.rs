//! Writes small assignments to disk, runs the real binary on them, and reads its record.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A temporary directory of files. A file that starts with `#!` is executable.
pub struct Dir(tempfile::TempDir);

pub fn dir(files: &[(&str, &str)]) -> Dir {
    // The space keeps every command honest about quoting.
    Dir(tempfile::Builder::new().prefix("run tests ").tempdir().unwrap()).with(files)
}

impl Dir {
    pub fn with(self, files: &[(&str, &str)]) -> Self {
        files.iter().for_each(|(name, text)| self.write(name, text));
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }
}

impl AsRef<OsStr> for Dir {
    fn as_ref(&self) -> &OsStr {
        self.path().as_os_str()
    }
}

/// A path in the repository, such as `schemes/python`.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether `program` is on PATH. Its absence fails in CI, and elsewhere prints that the test is skipped.
pub fn have(program: &str) -> bool {
    let found = which::which(program).is_ok();
    if !found {
        assert!(std::env::var_os("CI").is_none(), "CI must install {program}");
        // Written directly, because the test harness hides what a passing test prints.
        let notice = format!(
            "SKIPPED {}: {program} is not installed\n",
            std::thread::current().name().unwrap_or("a test")
        );
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    found
}

/// The binary with these arguments, not yet started.
pub fn command(args: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_runtests"));
    command.args(args).stdin(Stdio::null());
    command
}

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

pub fn runtests(args: &[&dyn AsRef<OsStr>]) -> Ran {
    finish(&mut command(args))
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Each phrase is on stdout or stderr.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            let said = self.stdout.contains(phrase) || self.stderr.contains(phrase);
            assert!(said, "{phrase:?} is not in:\n{}\n{}", self.stdout, self.stderr);
        }
        self
    }

    /// No phrase is on stdout or stderr.
    #[track_caller]
    pub fn never_says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            let said = self.stdout.contains(phrase) || self.stderr.contains(phrase);
            assert!(!said, "{phrase:?} is in:\n{}\n{}", self.stdout, self.stderr);
        }
        self
    }

    /// The JSON record on stdout.
    #[track_caller]
    pub fn marks(self) -> Marks {
        let record = serde_json::from_str(&self.stdout);
        Marks {
            record: record.unwrap_or_else(|_| panic!("no record; exit {}: {}", self.code, self.stderr)),
            ran: self,
        }
    }
}

/// One submission's record.
#[derive(Debug)]
pub struct Marks {
    pub record: Value,
    pub ran: Ran,
}

/// Marks a submission, both given as files.
#[track_caller]
pub fn mark(suite: &[(&str, &str)], submission: &[(&str, &str)]) -> Marks {
    mark_paths(&dir(suite), &dir(submission))
}

#[track_caller]
pub fn mark_paths(suite: &dyn AsRef<OsStr>, submission: &dyn AsRef<OsStr>) -> Marks {
    runtests(&[suite, submission, &"--format=json"]).marks()
}

/// The suite is refused before anything runs, by a message that holds each phrase.
#[track_caller]
pub fn refused(suite: &[(&str, &str)], phrases: &[&str]) {
    runtests(&[&dir(suite), &dir(&[("a.py", "")])]).exits(2).says(phrases);
}

impl Marks {
    pub fn tests(&self) -> &[Value] {
        self.record["tests"].as_array().unwrap()
    }

    #[track_caller]
    pub fn test(&self, id: &str) -> &Value {
        self.tests()
            .iter()
            .find(|test| test["id"] == id)
            .unwrap_or_else(|| panic!("no test {id} in {:#}", self.record))
    }

    /// Exactly these tests ran, and each has this status, reason or percentage (such as `"50"`).
    #[track_caller]
    pub fn are(self, wanted: &[(&str, &str)]) -> Self {
        assert_eq!(self.tests().len(), wanted.len(), "{:#}", self.record);
        for (id, want) in wanted {
            let test = self.test(id);
            let right = match want.parse::<f64>() {
                Ok(percent) => test["percent"].as_f64().is_some_and(|got| (got - percent).abs() < 0.01),
                Err(_) => test["status"] == *want || test["reason"] == *want,
            };
            assert!(right, "{id}: wanted {want}, got {test:#}");
        }
        self
    }

    /// The test's message holds each phrase.
    #[track_caller]
    pub fn says(self, id: &str, phrases: &[&str]) -> Self {
        let message = self.test(id)["message"].as_str().unwrap();
        for phrase in phrases {
            assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
        }
        self
    }

    #[track_caller]
    pub fn total(self, earned: f64, possible: f64) -> Self {
        let near = |field: &str, want: f64| (self.record[field].as_f64().unwrap() - want).abs() < 0.005;
        assert!(near("earned", earned) && near("possible", possible), "{:#}", self.record);
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        Self { ran: self.ran.exits(code), ..self }
    }
}
