//! A class's submissions: a folder or zip of folders or zips, or a course system's bulk download.

mod gradescope;
mod names;
mod roster;
mod source;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use crate::submission::{Collector, Stop, Submission, fold, is_paperwork, is_zip};
use crate::suite::Plan;
pub use names::{DownloadName, System, parse_download_name};
use source::{Item, Source};

/// How many lone folders may wrap a download.
const MAX_WRAPPERS: usize = 4;

/// Folders that make their parent a project, not a class.
const PROJECT_FOLDERS: [&str; 12] =
    ["src", "test", "tests", "lib", "include", "bin", "build", "out", "target", "doc", "docs", "data"];

/// Who a submission is from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// What tells this student from all others, in every download.
    pub key: String,
    /// Their name in reports, and their folder's among the results.
    pub name: String,
    /// Their name alone, if the download gives it.
    pub full_name: String,
    /// Their number in a course system.
    pub number: Option<(System, String)>,
    /// User names, student ids and email addresses.
    pub logins: Vec<String>,
}

/// One student's entries.
#[derive(Debug)]
pub struct Handin {
    /// Whose they are.
    pub person: Person,
    parts: Vec<Part>,
    notes: Vec<String>,
    refusal: Option<String>,
}

/// An entry of the download, and its place in the submission.
#[derive(Debug)]
struct Part {
    path: PathBuf,
    place: PathBuf,
    upload: Option<u64>,
}

/// Every submission. Each is read only when it is asked for.
pub struct Handins {
    /// Where they are.
    pub path: PathBuf,
    /// The students.
    pub students: Vec<Handin>,
    /// Entries that are nobody's submission.
    pub ignored: Vec<String>,
    source: Source,
}

/// Names, folded, that are known to lie within one submission: questions, and the parts of `loadcode`.
pub fn inner_names(plan: &Plan) -> HashSet<String> {
    let loaded = plan.tests.iter().flat_map(|test| &test.state.settings.loadcode);
    let questions = plan.tests.iter().map(|test| test.info.question());
    loaded.flat_map(|path| path.split('/')).chain(questions).map(fold).collect()
}

impl Handins {
    /// Lists the submissions at `path`, less the `excluded` paths. `inner` is from [`inner_names`].
    pub fn open(path: &Path, excluded: &[PathBuf], inner: &HashSet<String>) -> Result<Self, Error> {
        let mut source = Source::open(path, excluded)?;
        let mut items = unwrapped(&source, path, inner)?;
        if let (Source::Folder { root, .. }, [only]) = (&source, &entries(&items)[..])
            && is_zip(&only.path)
            && parse_download_name(&only.name()).is_none()
            && let Ok(zip) = Source::open(&root.join(&only.path), &[])
            && let within = unwrapped(&zip, &only.path, inner)?
            && is_class(&within, inner)
        {
            (source, items) = (zip, within);
        }
        let submitters = match items.iter().find(|item| item.name() == gradescope::METADATA) {
            Some(item) => gradescope::submitters(&crate::files::decode(&source.read(&item.path)?)),
            None => Ok(HashMap::new()),
        };
        let (students, mut ignored) = roster::sort(&items, &submitters.map_err(Error::Usage)?);
        if students.is_empty() {
            let wanted = "a folder or a zip for each student, or a course system's bulk download";
            return Err(Error::Usage(format!("{} holds no submissions: expected {wanted}", path.display())));
        }
        ignored.extend_from_slice(source.strays());
        Ok(Self { path: path.canonicalize()?, students, ignored, source })
    }

    /// Reads one student's submission, and calls it `name`.
    pub fn read(&self, handin: &Handin, name: &str) -> io::Result<Submission> {
        Collector::gather(name, |collector| {
            if let Some(cause) = &handin.refusal {
                return Err(Stop::Refused(cause.clone()));
            }
            handin.notes.iter().for_each(|note| collector.note(note.clone()));
            for part in &handin.parts {
                self.source.copy(&part.path, &part.place, collector)?;
                part.upload.into_iter().for_each(|order| collector.uploaded(&part.place, order));
            }
            Ok(())
        })
    }
}

/// The items that could be submissions.
fn entries(items: &[Item]) -> Vec<&Item> {
    let could_be =
        |item: &&Item| roster::plain_stem(item).is_some() || parse_download_name(&item.name()).is_some();
    items.iter().filter(could_be).collect()
}

/// The top-level items, or those within a lone folder that holds the class and not one student's work.
fn unwrapped(source: &Source, path: &Path, inner: &HashSet<String>) -> io::Result<Vec<Item>> {
    let mut top = source.list(Path::new(""))?;
    let mut items = top.clone();
    for depth in 0..MAX_WRAPPERS {
        let [only] = entries(&items)[..] else { break };
        let has_metadata = items.iter().any(|item| item.name() == gradescope::METADATA);
        if !only.is_dir || has_metadata || parse_download_name(&only.name()).is_some() {
            break;
        }
        let is_namesake = depth == 0 && is_zip(path) && only.path.file_name() == path.file_stem();
        let Ok(within) = source.list(&only.path) else { break };
        items = within;
        if is_class(&items, inner) || (is_namesake && !is_project(&items, inner)) {
            top.clone_from(&items);
        }
        if is_project(&items, inner) {
            break;
        }
    }
    Ok(top)
}

fn is_class(items: &[Item], inner: &HashSet<String>) -> bool {
    let has_metadata = items.iter().any(|item| item.name() == gradescope::METADATA);
    let is_bulk = roster::download_names(items).iter().flatten().count() * 2 >= items.len().max(1);
    has_metadata || is_bulk || (entries(items).len() > 1 && !is_project(items, inner))
}

/// Whether there is anything among the items that only one student's work would hold.
fn is_project(items: &[Item], inner: &HashSet<String>) -> bool {
    items.iter().any(|item| {
        let name = fold(&item.name());
        inner.contains(&name)
            || PROJECT_FOLDERS.contains(&&*name)
            || (roster::plain_stem(item).is_none() && !is_paperwork(&item.path))
    })
}
