//! Sorting the entries of a download into students.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::gradescope::Submitter;
use super::names::{DownloadName, System, parse_download_name};
use super::source::Item;
use super::{Handin, Part, Person};
use crate::class::count;
use crate::submission::{archive_stem, is_opened, why_unopened};

/// The students, and the names of the entries that are nobody's.
pub fn sort(items: &[Item], submitters: &HashMap<String, Vec<Submitter>>) -> (Vec<Handin>, Vec<String>) {
    let (mut handins, mut ignored) = (Vec::new(), Vec::new());
    let mut uploads = BTreeMap::<_, Vec<_>>::new();
    let mut submitted = BTreeMap::<_, Vec<_>>::new();
    let mut plain = BTreeMap::<_, Vec<_>>::new();
    for (item, download) in items.iter().zip(download_names(items)) {
        let name = item.name();
        if let Some(people) = submitters.get(&name).filter(|people| !people.is_empty()) {
            for person in people.iter().map(|submitter| from_gradescope(submitter, &name)) {
                submitted.entry(person.key.clone()).or_default().push((item, person));
            }
        } else if let Some(download) = download {
            uploads.entry(key_of(&download)).or_default().push((item, download));
        } else if let Some(stem) = plain_stem(item) {
            plain.entry(stem).or_default().push(item);
        } else if name != super::gradescope::METADATA && name != "index.html" {
            ignored.push(name);
        }
    }
    handins.extend(uploads.into_iter().map(|(key, uploads)| from_uploads(key, uploads)));
    for mut attempts in submitted.into_values() {
        attempts.sort_by(|a, b| alphanumeric_sort::compare_path(&a.0.path, &b.0.path));
        let notes = latest_note(attempts.len(), &attempts[attempts.len() - 1].0.name());
        handins.extend(attempts.pop().map(|(item, person)| Handin { notes, ..whole(item, person) }));
    }
    for (stem, items) in plain {
        for (index, item) in items.into_iter().enumerate() {
            let name = if index == 0 { stem.clone() } else { item.name() };
            // Names that are not UTF-8 can read alike, so a later one's key holds its bytes.
            let bytes = item.path.file_name().unwrap_or_default().as_encoded_bytes().escape_ascii();
            let key = if index == 0 { format!("plain/{stem}") } else { format!("plain/{stem}/{bytes}") };
            handins.push(whole(item, Person { key, logins: vec![name.clone()], name, ..Person::default() }));
        }
    }
    (handins, ignored)
}

/// What each item's name says, if it is from a bulk download.
pub fn download_names(items: &[Item]) -> Vec<Option<DownloadName>> {
    let fits = |item: &Item, name: &DownloadName| !(item.is_dir && name.system == System::Canvas);
    let names: Vec<_> =
        items.iter().map(|item| parse_download_name(&item.name()).filter(|name| fits(item, name))).collect();
    // Canvas never repeats a file number, so `cs_101_2024_ana.zip` and `cs_101_2024_bo.zip` are two students.
    let zip_number = |name: &DownloadName| {
        (name.system == System::Canvas && is_opened(name.file.as_ref())).then(|| (key_of(name), name.order))
    };
    let mut uses = HashMap::<_, usize>::new();
    names.iter().flatten().filter_map(zip_number).for_each(|number| *uses.entry(number).or_default() += 1);
    let is_unique = |name: &DownloadName| zip_number(name).is_none_or(|number| uses[&number] == 1);
    names.into_iter().map(|name| name.filter(is_unique)).collect()
}

/// The student's name, if the item is a folder or an archive.
pub fn plain_stem(item: &Item) -> Option<String> {
    let name = item.name();
    if item.is_dir {
        return Some(name);
    }
    Some(archive_stem(name.as_ref())?.to_string_lossy().into_owned())
}

fn key_of(name: &DownloadName) -> String {
    format!("{:?}/{}/{}", name.system, name.id, name.student).to_lowercase()
}

fn whole(item: &Item, person: Person) -> Handin {
    let place = if item.is_dir { PathBuf::new() } else { item.name().into() };
    Handin {
        person,
        refusal: why_unopened(&place),
        parts: vec![Part { path: item.path.clone(), place, upload: None }],
        notes: Vec::new(),
    }
}

fn from_gradescope(Submitter { name, sid, email }: &Submitter, folder: &str) -> Person {
    let id = [sid, email].into_iter().find(|id| !id.is_empty()).map_or(folder, String::as_str);
    let key = format!("gradescope/{}/{name}", if email.is_empty() { id } else { email });
    let logins = [sid, email].into_iter().filter(|id| !id.is_empty()).cloned().collect();
    Person { key, name: joined(name, id), full_name: name.clone(), logins, number: None }
}

fn from_uploads(key: String, mut uploads: Vec<(&Item, DownloadName)>) -> Handin {
    uploads.sort_by(|(_, a), (_, b)| {
        a.order.cmp(&b.order).then_with(|| alphanumeric_sort::compare_str(&a.attempt, &b.attempt))
    });
    let latest = uploads[uploads.len() - 1].1.clone();
    let attempts = uploads.chunk_by(|(_, a), (_, b)| a.attempt == b.attempt).count();
    let mut notes = latest_note(attempts, &latest.attempt);
    if attempts > 1 && uploads[0].1.order == 0 {
        notes.push("the attempts' dates could not be read, so they were put in order of name".into());
    }
    notes.extend(latest.late.then(|| "Canvas says that this was handed in late".into()));
    let parts = uploads.into_iter().filter(|(_, name)| name.attempt == latest.attempt).map(|(item, name)| {
        let place = Path::new(if item.is_dir && name.file.is_empty() { "" } else { &name.file }).to_owned();
        let place = if place == Path::new("") && !item.is_dir { item.name().into() } else { place };
        Part { path: item.path.clone(), place, upload: (name.system == System::Canvas).then_some(name.order) }
    });
    let person = Person {
        key,
        name: joined(&latest.student, &latest.id),
        full_name: latest.student.clone(),
        number: Some((latest.system, latest.id.clone())),
        logins: Vec::new(),
    };
    Handin { person, parts: parts.collect(), notes, refusal: None }
}

fn latest_note(attempts: usize, latest: &str) -> Vec<String> {
    let note = || format!("marked the latest of {}: {latest}", count(attempts, "attempt"));
    (attempts > 1).then(note).into_iter().collect()
}

fn joined(name: &str, id: &str) -> String {
    if name.is_empty() { id.to_owned() } else { format!("{name}_{id}") }
}
