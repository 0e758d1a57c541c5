//! The `mark-scheme` file that heads a marksheet: verbatim, expanded by bash, or through nroff.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use crate::options::Assignment;
use crate::record::Record;
use crate::{files, judge, mark};

const PATIENCE: Duration = Duration::from_secs(20);

/// A mark scheme. Its source is kept, because a hand mark may later change the marks in its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    source: String,
    interpret: bool,
    nroff: bool,
    dir: PathBuf,
    marks: BTreeMap<String, String>,
    text: String,
}

/// The marks as shell variables: `te` and `to` for the total, `t1e` and `t1o` for question 1.
pub fn variables(record: &Record) -> BTreeMap<String, String> {
    let mut names = vec![(String::new(), &record.earned, &record.possible)];
    for question in &record.questions {
        let name = question.id.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // Question `q1` is question 1 too, unless there is also one called `1`.
        let number =
            name.strip_prefix(['q', 'Q']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        names.splice(0..0, number.map(|number| (number.to_owned(), &question.earned, &question.possible)));
        names.push((name, &question.earned, &question.possible));
    }
    let pair = |(name, earned, possible)| [(format!("t{name}e"), earned), (format!("t{name}o"), possible)];
    names.into_iter().flat_map(pair).map(|(name, marks)| (name, mark::show(marks).to_string())).collect()
}

impl Scheme {
    /// The assignment's scheme, if it has one, expanded for `record`.
    pub fn read(assignment: &Assignment, record: &Record, problems: &mut Vec<String>) -> Option<Self> {
        let path = assignment.root.join("mark-scheme");
        let mut complain = |error: io::Error| problems.push(files::naming(&path, error).to_string());
        let bytes = path.exists().then(|| std::fs::read(&path))?.map_err(&mut complain).ok()?;
        let source = files::decode(&bytes).replace("\r\n", "\n");
        let mut scheme = Self {
            text: source.clone(),
            source,
            interpret: assignment.config.interpret_mark_scheme,
            nroff: assignment.config.nroff_mark_scheme,
            dir: std::path::absolute(&assignment.root).unwrap_or_default(),
            marks: variables(record),
        };
        match scheme.expand(&scheme.marks) {
            Ok(text) => scheme.text = text,
            Err(error) => complain(error),
        }
        Some(scheme)
    }

    /// The text, with the marks that `record` has now. Bare variables are better than stale marks.
    pub fn text_for(&self, record: &Record) -> Cow<'_, str> {
        let marks = variables(record);
        if !self.interpret || marks == self.marks {
            return self.text.as_str().into();
        }
        self.expand(&marks).map_or(self.source.as_str().into(), Cow::Owned)
    }

    fn expand(&self, marks: &BTreeMap<String, String>) -> io::Result<String> {
        let mut text = self.source.clone();
        if self.interpret {
            // A here-document expands as a double-quoted string does, and a `"` cannot end it.
            let end = blake3::hash(text.as_bytes());
            let script = format!("cat <<{end}\n{}\n\n{end}\n", text.replace("\\\"", "\""));
            text = self.filter(program("bash").arg("/dev/stdin").envs(marks), &script)?;
        }
        if self.nroff {
            // The options turn off colour codes and overstriking, which only a pager would undo.
            text =
                self.filter(program("groff").args(["-Kutf8", "-Tutf8", "-mtty-char", "-P-cbou"]), &text)?;
        }
        Ok(text)
    }

    /// Passes staff's own text through a program. Files stand in for pipes, which would need draining.
    fn filter(&self, command: &mut Command, input: &str) -> io::Result<String> {
        let name = command.get_program().to_string_lossy().into_owned();
        let [mut stdin, stdout, stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        if self.dir.is_dir() {
            command.current_dir(&self.dir);
        }
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child =
            command.spawn().map_err(|error| io::Error::other(format!("cannot run {name}: {error}")))?;
        let Some(status) = child.wait_timeout(PATIENCE)? else {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(format!("{name} did not finish in {} s", PATIENCE.as_secs())));
        };
        let (mut written, mut bytes) = (if status.success() { stdout } else { stderr }, Vec::new());
        written.rewind()?;
        written.read_to_end(&mut bytes)?;
        if !status.success() {
            return Err(io::Error::other(format!("{name} failed: {}", judge::excerpt(bytes.trim_ascii()))));
        }
        Ok(files::decode(&bytes).into_owned())
    }
}

/// What is expanded goes to students, so the marker's own variables stay out of it.
fn program(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env_clear().env("LC_ALL", "C.UTF-8").envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}
