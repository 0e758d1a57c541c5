//! Who made each submission of a Gradescope export.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, EventReceiver, Parser};

/// The file that names the submitters.
pub const METADATA: &str = "submission_metadata.yml";

/// One person's entry. A field that is not given is empty.
#[derive(Clone, Debug, Default)]
pub struct Submitter {
    pub name: String,
    pub sid: String,
    pub email: String,
}

/// The submitters of each `submission_ID` folder.
pub fn submitters(yaml: &str) -> Result<HashMap<String, Vec<Submitter>>, String> {
    let mut reader = Reader::default();
    Parser::new_from_str(yaml).load(&mut reader, false).map_err(|error| format!("{METADATA}: {error}"))?;
    Ok(reader.found)
}

/// Takes events, not a tree: the file also holds every result of every attempt, and a tree would
/// read an id such as `007` as a number.
#[derive(Default)]
struct Reader {
    open: Vec<Level>,
    /// What each anchor in a list of submitters stands for.
    anchors: HashMap<usize, Submitter>,
    found: HashMap<String, Vec<Submitter>>,
}

struct Level {
    is_map: bool,
    anchor: usize,
    /// In a map, the key whose value is being read.
    key: Option<String>,
}

impl Reader {
    /// The list being read, if we are `depth` levels down and within a submission's submitters.
    fn list_at(&mut self, depth: usize) -> Option<&mut Vec<Submitter>> {
        let [top, submission, ..] = &self.open[..] else { return None };
        let is_there = self.open.len() == depth && submission.key.as_deref() == Some("submitters");
        is_there.then(|| self.found.entry(top.key.clone().unwrap_or_default()).or_default())
    }

    fn scalar(&mut self, text: String) {
        let Some(level) = self.open.last_mut().filter(|level| level.is_map) else { return };
        let Some(key) = level.key.take() else {
            level.key = Some(text.trim_start_matches(':').to_owned());
            return;
        };
        let Some(person) = self.list_at(4).and_then(|list| list.last_mut()) else { return };
        let text = if matches!(&*text, "~" | "null") { String::new() } else { text.trim().to_owned() };
        match &*key {
            "name" => person.name = text,
            "sid" => person.sid = text,
            "email" => person.email = text,
            _ => {}
        }
    }
}

impl EventReceiver for Reader {
    fn on_event(&mut self, event: Event) {
        match event {
            Event::Scalar(text, ..) => self.scalar(text),
            Event::Alias(anchor) => {
                if let (Some(person), Some(list)) = (self.anchors.get(&anchor).cloned(), self.list_at(3)) {
                    list.push(person);
                }
                self.scalar(String::new());
            }
            Event::MappingStart(anchor, ..) => {
                if let Some(list) = self.list_at(3) {
                    list.push(Submitter::default());
                }
                self.open.push(Level { is_map: true, anchor, key: None });
            }
            Event::SequenceStart(anchor, ..) => self.open.push(Level { is_map: false, anchor, key: None }),
            Event::MappingEnd | Event::SequenceEnd => {
                let anchor = self.open.pop().map_or(0, |level| level.anchor);
                if let Some(person) = self.list_at(3).and_then(|list| list.last()).cloned() {
                    self.anchors.insert(anchor, person);
                }
                if let Some(level) = self.open.last_mut() {
                    level.key = None;
                }
            }
            _ => {}
        }
    }
}
