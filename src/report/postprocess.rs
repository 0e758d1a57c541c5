//! `computeMarks-postprocess`: staff's script that picks files to keep with a student's results.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::scheme;
use super::sheet::{KeptFile, Layout, Sheet};
use super::wxme::Unpacker;
use crate::files::{self, File, Tree};
use crate::judge;
use crate::language::MB;
use crate::record::Record;
use crate::sandbox::{Area, Job, Limits, Owner, Sandbox, Start};
use crate::submission::Submission;
use crate::suite::Plan;

const NAME: &str = "computeMarks-postprocess";
const LIMITS: Limits = Limits { cpu: Duration::from_secs(60), memory: 1024 * MB, output: 8 * MB };

/// The scripts to run, in order: each custom language's, then the assignment's.
pub fn scripts(plan: &Plan) -> Vec<PathBuf> {
    let mut dirs: Vec<&Path> = Vec::new();
    for language in plan.tests.iter().filter_map(|test| test.language.as_ref()) {
        dirs.extend(language.config().definition.as_deref().filter(|dir| !dirs.contains(dir)));
    }
    dirs.push(&plan.assignment.root);
    dirs.into_iter().map(|dir| dir.join(NAME)).filter(|script| script.is_file()).collect()
}

/// Runs one script in the sandbox, since it handles a student's files, and adds what it keeps to `sheet`.
pub fn run(
    script: &Path,
    plan: &Plan,
    submission: &Submission,
    record: &Record,
    sandbox: &Sandbox,
    unpacker: &mut Unpacker,
    sheet: &mut Sheet,
) -> Result<(), String> {
    let helper = File::program(include_str!("keep-file.sh"));
    let program = File::read(script).map_err(|error| error.to_string())?.into_script();
    let mut staff =
        Tree::from_iter([(NAME, program), ("bin/keepFile", helper.clone()), ("bin/printFile", helper)]);
    staff.dirs.insert("kept".into());
    // A shell adds to the sandbox's PATH, which holds `run-student`, where setting it would replace it.
    let command =
        ["sh", "-c", r#"PATH=$0:$PATH; exec "$1""#, &Area::Test.path("bin"), &Area::Test.path(NAME)];
    let mut job = Job::new(Start::Exec(command.map(String::from).into()), LIMITS);
    job.owner = Owner::Staff;
    job.layers = vec![
        (Area::Work, submission.tree.clone()),
        (Area::Work, plan.assignment.provided.clone()),
        (Area::Test, Arc::new(staff)),
    ];
    let places = [("submitdir", Area::Work), ("testdir", Area::Test), ("tmpdir", Area::Tmp)];
    job.env.extend(places.map(|(name, area)| (name.into(), area.dir())));
    job.env.extend([
        ("student".into(), submission.name.clone()),
        ("assign".into(), plan.assignment.name.clone()),
    ]);
    job.env.extend(scheme::variables(record));
    job.collect.push((Area::Test, "kept".into()));

    let outcome = sandbox.cells().run(&job).map_err(|fault| fault.0)?;
    for (path, request) in outcome.files.files.iter().filter(|(path, _)| path.ends_with("request")) {
        keep(
            &files::decode(&request.bytes),
            outcome.files.get(path.with_file_name("content")),
            unpacker,
            sheet,
        );
    }
    match judge::ending(&outcome, Some(0)) {
        Some(failure) => {
            Err(format!("{}\n{}", failure.message, judge::excerpt(&outcome.stderr)).trim_end().into())
        }
        None => Ok(()),
    }
}

/// Acts on one call of `keepFile` or `printFile`.
fn keep(request: &str, content: Option<&File>, unpacker: &mut Unpacker, sheet: &mut Sheet) {
    let [helper, max_lines, fold, name] = request.splitn(4, '\n').collect::<Vec<_>>()[..] else { return };
    let layout = Layout { max_lines: max_lines.parse().ok(), fold: !fold.is_empty() };
    let Some(file) = content else {
        return sheet.print(name, b"[there is no such file]", Layout::default());
    };
    if helper == "printFile" || !max_lines.is_empty() {
        sheet.print(name, &unpacker.readable(file).bytes, layout);
    }
    let Some(name) = Path::new(name).file_name().map(|name| name.to_string_lossy()) else { return };
    let numbered = (2..).map(|number| format!("{number}-{name}"));
    let mut names = [name.to_string()].into_iter().chain(numbered);
    let free = names.find(|name| sheet.kept.iter().all(|kept| kept.name != *name));
    sheet.kept.extend(free.map(|name| KeptFile { name, bytes: file.bytes.to_vec() }));
}
