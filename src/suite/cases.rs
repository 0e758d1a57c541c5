//! The cases that a leaf's input and output files make, and their answers.

use std::collections::HashSet;
use std::path::PathBuf;

use super::TOP_ID;
use super::listing::{MAX_ENTRIES, name, natural};
use crate::files::is_litter;
use crate::language::Case;
use crate::options::{Assignment, StaffFile, State};
use crate::sexp::Problem;

/// Whether the base handles a file with this role.
pub fn is_base_role(role: &str) -> bool {
    matches!(role, "input" | "output") || role.ends_with(".in") || role.ends_with(".out")
}

/// The files of `answers/`, listed once so that no leaf has to ask the disk.
pub struct Answers {
    dir: PathBuf,
    files: HashSet<PathBuf>,
}

impl Answers {
    pub fn list(assignment: &Assignment, problems: &mut Vec<Problem>) -> Self {
        let (dir, mut files) = (assignment.root.join("answers"), HashSet::new());
        let entries = dir.symlink_metadata().map(|_| walkdir::WalkDir::new(&dir).follow_links(true));
        for (count, entry) in entries.into_iter().flatten().enumerate().take(MAX_ENTRIES + 1) {
            match entry {
                _ if count == MAX_ENTRIES => {
                    let message = format!("answers/ is too large: the limit is {MAX_ENTRIES} entries");
                    problems.push(Problem::at(&dir, message));
                }
                Ok(entry) if entry.file_type().is_file() => drop(files.insert(entry.into_path())),
                Err(error) if !error.path().is_some_and(|path| is_litter(&name(path))) => {
                    problems.push(Problem::at(&dir, format!("cannot read answers/: {error}")));
                }
                _ => {}
            }
        }
        Self { dir, files }
    }

    /// One case for each `.in` file, or else a single one.
    pub fn cases(&self, state: &State) -> Vec<Case> {
        let id = if state.id.is_empty() || state.id == TOP_ID { "test" } else { &state.id };
        let (input, output) = (state.files.get("input"), state.files.get("output"));
        let mut named: Vec<_> =
            state.files.iter().filter_map(|(role, file)| Some((role.strip_suffix(".in")?, file))).collect();
        named.sort_by(|a, b| natural(a.0, b.0));

        // The deeper of `input` and the `.in` files replaces the other. At one level, both count.
        let deepest = named.iter().map(|(_, file)| file.depth).max();
        let input_depth = input.map(|file| file.depth);
        if deepest.is_none() || input_depth > deepest {
            return vec![self.case("1", input, output, format!("{id}.out"))];
        }
        let beside = input_depth == deepest;
        let plain = beside.then(|| self.case("input", input, output, format!("{id}.out")));
        let each = named.into_iter().map(|(name, file)| {
            let expected = state.files.get(&format!("{name}.out")).or(output.filter(|_| !beside));
            self.case(name, Some(file), expected, format!("{id}/{name}.out"))
        });
        plain.into_iter().chain(each).collect()
    }

    fn case(
        &self,
        name: &str,
        input: Option<&StaffFile>,
        output: Option<&StaffFile>,
        answer: String,
    ) -> Case {
        let answer = output.is_none().then(|| self.dir.join(answer));
        let recorded = answer.clone().filter(|path| self.files.contains(path));
        Case {
            name: name.into(),
            input: input.map(|file| file.path.clone()),
            output: output.map(|file| file.path.clone()).or(recorded),
            answer,
            ..Case::default()
        }
    }
}
