//! What a results folder is about: the assignment, its tests and the students.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use super::handins::{Handins, Person};
use super::store::{self, Store, Writer};
use crate::record::TestInfo;
use crate::submission::fold;

/// The version of all that is stored in a results folder.
pub const VERSION: u32 = 1;
const FILE: &str = "class.json";
/// Leaves room for a number and an extension within a file name's 255 bytes.
const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    /// The assignment's name.
    pub assignment: String,
    /// Where the assignment last was.
    pub suite: String,
    /// Where the submissions last were.
    pub handins: String,
    /// Folded names that lie within a submission, so that `review` lists the download as `class` did.
    pub inner_names: Vec<String>,
    /// Every test of the assignment. Only the selected ones count.
    pub tests: Vec<Listed>,
    /// In natural order of name.
    pub students: Vec<Student>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    pub info: TestInfo,
    /// The suite's part of its fingerprint.
    pub print: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    #[serde(flatten)]
    pub person: Person,
    /// Whether the latest download had their submission.
    pub present: bool,
}

impl Manifest {
    /// The stored manifest, if a run has got as far as writing one.
    pub fn read(store: &Store) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = store.own(FILE);
        let Some(bytes) = store::read_if_present(&path)? else { return Ok(None) };
        let damaged = |error| Error::Usage(format!("{} is damaged: {error}", path.display()));
        let Versioned { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if version != VERSION {
            let root = store.root().display();
            return Err(Error::Usage(format!(
                "{root} is in format version {version}, and this runtests reads version {VERSION}: use a newer one"
            )));
        }
        let manifest: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        match manifest
            .students
            .iter()
            .find(|student| student.person.name.contains('/') || student.person.name.starts_with('.'))
        {
            Some(student) => Err(Error::Usage(format!(
                "{} is damaged: {:?} is no name",
                path.display(),
                student.person.name
            ))),
            None => Ok(Some(manifest)),
        }
    }

    pub fn write(&self, store: &Store, writer: &Writer) -> std::io::Result<()> {
        writer.write_durably(&store.own(FILE), &serde_json::to_vec(self)?)
    }

    /// The tests that count.
    pub fn selected(&self) -> impl Iterator<Item = &TestInfo> {
        self.tests.iter().map(|test| &test.info).filter(|info| info.selected)
    }

    /// The questions that count, in order.
    pub fn questions(&self) -> Vec<&str> {
        let mut questions: Vec<_> = self.selected().map(TestInfo::question).collect();
        questions.dedup();
        questions
    }

    /// Whether `new` describes this assignment, perhaps edited, moved or copied.
    pub fn is_same_assignment(&self, new: &Self) -> bool {
        let old: HashSet<_> = self.tests.iter().map(|test| (&test.info.id, &test.print)).collect();
        let alike = new.tests.iter().filter(|test| old.contains(&(&test.info.id, &test.print))).count();
        let most = old.len().max(new.tests.len());
        let (same_name, moved) = (self.assignment == new.assignment, !Path::new(&self.suite).exists());
        let ids: HashSet<_> = self.tests.iter().map(|test| &test.info.id).collect();
        self.suite == new.suite
            || alike == most
            || (same_name && alike > 0)
            || (moved && alike * 2 >= most)
            || (moved && same_name && new.tests.iter().any(|test| ids.contains(&test.info.id)))
    }

    /// Lists the download's students, and those of `earlier` runs whose folders are still there.
    /// Each keeps the name that they had, since hand marks go by it.
    pub fn enrol(&mut self, handins: &Handins, earlier: Vec<Student>, store: &Store) {
        let ignores_case = store.ignores_case();
        let on_disk = |name: &str| if ignores_case { fold(name) } else { name.to_owned() };
        let mut taken: HashSet<_> = [store::MARKS, store::INDEX, store::HAND_MARKS].map(String::from).into();
        taken.extend(earlier.iter().map(|student| on_disk(&student.person.name)));
        let mut known: HashMap<_, _> =
            earlier.into_iter().map(|student| (student.person.key.clone(), student)).collect();
        for person in handins.students.iter().map(|handin| &handin.person) {
            let name = known.remove(&person.key).map(|student| student.person.name).unwrap_or_else(|| {
                let base = folder_name(&person.name);
                let mut names =
                    std::iter::once(base.clone()).chain((2..).map(|number| format!("{base} ({number})")));
                names.find(|name| taken.insert(on_disk(name))).unwrap_or_default()
            });
            self.students.push(Student { person: Person { name, ..person.clone() }, present: true });
        }
        let absent = known.into_values().filter(|student| store.root().join(&student.person.name).exists());
        self.students.extend(absent.map(|student| Student { present: false, ..student }));
        self.students.sort_by(|a, b| {
            let (a, b) = (&a.person.name, &b.person.name);
            alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
        });
    }
}

/// A name that is one harmless path component, and that a spreadsheet gives back as it was.
fn folder_name(name: &str) -> String {
    let name = name.trim();
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end();
    let name = name.replace(|c: char| c.is_control() || "/\\".contains(c), "_");
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}

/// A path as the manifest holds it.
pub fn absolute(path: &Path) -> String {
    path.canonicalize().unwrap_or_else(|_| PathBuf::from(path)).to_string_lossy().into_owned()
}
