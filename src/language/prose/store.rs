//! Replies on disk, so that a regrade repeats: `PROMPT-HASH/MODEL-HASH-VARIANT.json`.

use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::adapter::Prompt;
use crate::files;
use crate::options::Assignment;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    model: String,
    /// For a person who checks a mark; the file's name is what finds it.
    prompt: Prompt,
    reply: String,
}

/// The kept replies to one prompt.
pub struct Store<'a> {
    prompt: &'a Prompt,
    model: Option<&'a str>,
    /// Where new replies go.
    own: Option<PathBuf>,
    /// Replies that come with the assignment, which are only read.
    shipped: Option<PathBuf>,
}

fn hash(text: &str, length: usize) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..length].into()
}

fn file_name(model: &str, index: usize) -> String {
    format!("{}-{}.json", hash(model, 12), index + 1)
}

impl<'a> Store<'a> {
    pub fn new(assignment: &'a Assignment, prompt: &'a Prompt) -> Self {
        let folder = hash(&format!("{}\0{}", prompt.system, prompt.user), 32);
        // With no `in/`, a folder of that name is part of the hierarchy.
        let shipped =
            (assignment.hierarchy != assignment.root).then(|| assignment.root.join("replies").join(&folder));
        let own = assignment.replies.as_ref().map(|replies| replies.join(&folder));
        Self { prompt, model: assignment.config.model.as_deref(), own, shipped }
    }

    /// The reply for one variant. If no model is named, it is that of the only model which has one.
    pub fn get(&self, index: usize) -> Result<Option<String>, String> {
        for folder in self.own.iter().chain(&self.shipped) {
            let name = self.model.map(|model| file_name(model, index)).or_else(|| sole_file(folder, index));
            match name.map(|name| read(&folder.join(name))) {
                Some(Ok(reply)) => return Ok(Some(reply)),
                Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                    return Err(format!("a kept reply cannot be read: {error}"));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Keeps a reply, and gives it back. If another worker has just kept one for the same answer,
    /// that one is given instead, since it is what a regrade will find.
    pub fn put(&self, index: usize, model: &str, reply: String) -> Result<String, String> {
        let Some(folder) = &self.own else { return Ok(reply) };
        let kept = Kept { version: VERSION, model: model.into(), prompt: self.prompt.clone(), reply };
        let path = folder.join(file_name(model, index));
        let write = || {
            std::fs::create_dir_all(folder)?;
            let mut file =
                tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(folder)?;
            file.write_all((serde_json::to_string_pretty(&kept)? + "\n").as_bytes())?;
            file.as_file().sync_all()?;
            file.persist_noclobber(&path).map_err(io::Error::from)
        };
        let outcome = match write() {
            Ok(_) => Ok(kept.reply),
            Err(_) if path.exists() => read(&path),
            Err(error) => Err(files::naming(folder, error)),
        };
        outcome.map_err(|error| format!("the model's reply cannot be kept: {error}"))
    }
}

fn sole_file(folder: &Path, index: usize) -> Option<String> {
    let names =
        std::fs::read_dir(folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let ending = format!("-{}.json", index + 1);
    let mut names = names.filter(|name| name.ends_with(&ending) && !files::is_litter(name));
    names.next().filter(|_| names.next().is_none())
}

fn read(path: &Path) -> io::Result<String> {
    let parse = || {
        let kept: Kept = serde_json::from_str(&files::decode(&std::fs::read(path)?))?;
        if kept.version != VERSION {
            return Err(io::Error::other(format!(
                "it has version {}, and we read version {VERSION}",
                kept.version
            )));
        }
        Ok(kept.reply)
    };
    parse().map_err(|error| files::naming(path, error))
}
