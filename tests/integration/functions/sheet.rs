//! Many small questions in one suite, each with a folder of the student's to itself.

use crate::support::{Dir, dir, mark_paths};

pub struct Sheet {
    extension: String,
    suite: Dir,
    student: Dir,
    verdicts: Vec<(&'static str, &'static str)>,
    phrases: Vec<(&'static str, &'static [&'static str])>,
}

impl Sheet {
    pub fn new(language: &str) -> Self {
        let suite = dir(&[("in/options.ss", &format!("(language {language}) (function f) (timeout 20)"))]);
        let extension = super::file_for(language, "");
        Self { extension, suite, student: dir(&[]), verdicts: Vec::new(), phrases: Vec::new() }
    }

    fn id(&self) -> &'static str {
        self.verdicts.last().unwrap().0
    }

    /// Starts a question, whose file under test is `a.EXT`.
    pub fn question(mut self, id: &'static str, verdict: &'static str, code: &str) -> Self {
        self.verdicts.push((id, verdict));
        let name = format!("a{}", self.extension);
        self.suite.write(&format!("in/{id}/options.ss"), format!("(loadcode \"{id}/{name}\")"));
        self.beside(&name, code)
    }

    /// Adds a file of the student's.
    pub fn beside(self, name: &str, code: &str) -> Self {
        self.student.write(&format!("{}/{name}", self.id()), code);
        self
    }

    /// Adds a file of the test's.
    pub fn with(self, name: &str, text: &str) -> Self {
        self.suite.write(&format!("in/{}/{name}", self.id()), text);
        self
    }

    /// Adds options. A `loadcode` replaces those so far.
    pub fn options(self, options: &str) -> Self {
        let earlier = self.suite.read(&format!("in/{}/options.ss", self.id()));
        self.with(
            "options.ss",
            &if options.starts_with("(loadcode") { options.into() } else { earlier + options },
        )
    }

    pub fn cases(self, signature: &str, cases: &str) -> Self {
        self.options(&format!("(signature {signature})")).with("cases.ss", cases)
    }

    /// One case of `cases.json` that should give `[1, 2]` from `[2, 1]`.
    pub fn sorts(self, spelling: &str, mode: u8) -> Self {
        let case = serde_json::json!([{"parameters": {"xs": [2, 1]}, "parameter_types": {"xs": spelling},
            "expected": [1, 2], "expected_type": spelling, "inplace": mode.to_string()}]);
        self.with("cases.json", &case.to_string())
    }

    pub fn staff(self, code: &str) -> Self {
        let name = format!("test{}", self.extension);
        self.with(&name, code)
    }

    pub fn says(mut self, phrases: &'static [&'static str]) -> Self {
        self.phrases.push((self.id(), phrases));
        self
    }

    /// Marks them all, and reports every surprise at once.
    #[track_caller]
    pub fn check(self) {
        let marks = mark_paths(&self.suite, &self.student);
        let surprise = |(id, verdict): &(&str, &str)| {
            let test = marks.test(id);
            let message = test["message"].as_str().unwrap_or_default();
            let mut phrases =
                self.phrases.iter().filter(|(of, _)| of == id).flat_map(|(_, phrases)| *phrases);
            let is_right = (test["status"] == *verdict || test["reason"] == *verdict)
                && phrases.all(|phrase| message.contains(phrase))
                && (*verdict != "compile-error" || !message.contains("runtests"));
            (!is_right).then(|| format!("{id}: wanted {verdict}, got {}: {message}", test["reason"]))
        };
        let surprises: Vec<_> = self.verdicts.iter().filter_map(surprise).collect();
        assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
    }
}
