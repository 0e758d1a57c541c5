//! Reading the files under test, and those of the student's files that they bring in.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::facts::Facts;
use super::reader;
use super::rules::{Rules, among};
use super::unlisted::Unlisted;
use crate::files::{self, File};
use crate::language::WXME;
use crate::language::syntax::{Grammar, MAX_SOURCE, code_in};

/// Files by path.
pub type Files<'a> = BTreeMap<&'a Path, &'a File>;

/// A student's code, as read.
pub struct Program {
    pub grammar: Grammar,
    pub facts: Facts,
    /// The text of each of [`Facts::files`].
    pub texts: Vec<String>,
    /// How many of the files, from the first, `loadcode` names.
    pub named: usize,
    /// The student's source files, by each path that an import could give.
    modules: HashMap<PathBuf, PathBuf>,
    /// The same, by last part alone.
    stems: HashMap<PathBuf, PathBuf>,
    /// Each file's index in [`Facts::files`], once it is due to be read.
    indices: HashMap<PathBuf, usize>,
}

pub fn is_source(grammar: Grammar, path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    extension.is_some_and(|extension| among(Rules::of(grammar).extensions, extension))
}

/// A source file's text. Where a lone carriage return ends a comment, it must end it for us too.
pub fn text(grammar: Grammar, file: &File) -> Cow<'_, str> {
    let text = files::decode(&file.bytes);
    if !text.contains('\r') {
        return text;
    }
    let lone = if matches!(grammar, Grammar::Go | Grammar::Haskell | Grammar::Rust) { " " } else { "\n" };
    text.replace("\r\n", "\n").replace('\r', lone).into()
}

impl Program {
    /// Reads `named` and what it imports from `own`. The error says which file cannot be read, and why.
    /// `unpack` gives the text of a file that DrRacket saved in its format for images and comment boxes.
    pub fn read(
        grammar: Grammar,
        own: &Files,
        named: &[PathBuf],
        as_library: bool,
        unpack: &mut dyn FnMut(&Path) -> Option<String>,
    ) -> Result<Self, String> {
        let mut program = Self::index(grammar, own);
        let any_source = named.iter().any(|path| is_source(grammar, path));
        let mut due = VecDeque::new();
        for path in named.iter().filter(|path| own.contains_key(path.as_path())) {
            if !any_source || is_source(grammar, path) {
                program.add(path.clone(), &mut due);
            }
        }
        if due.is_empty() {
            // Only staff's code is named, and it may import any of the student's.
            let sources = own.keys().filter(|path| is_source(grammar, path));
            sources.for_each(|path| program.add(path.to_path_buf(), &mut due));
        }
        program.named = due.len();
        let (mut size, mut unlisted) = (0, Unlisted::new(grammar, own, named));
        while let Some(path) = due.pop_front() {
            let unreadable = |why: String| format!("{}: {why}", path.display());
            let mut file = own[path.as_path()].clone();
            if grammar == Grammar::Racket && text(grammar, &file).starts_with(WXME) {
                file = File::new(
                    unpack(&path).ok_or_else(|| unreadable("its WXME format cannot be read".into()))?,
                );
            }
            size += file.bytes.len();
            if size > MAX_SOURCE {
                return Err(unreadable(format!("it brings the code to more than {} MB", MAX_SOURCE >> 20)));
            }
            let (imports, uses) = (program.facts.imports.len(), program.facts.uses.len());
            let text = code_in(&path, text(grammar, &file).into_owned());
            reader::read(&mut program.facts, grammar, &path, &text, as_library).map_err(unreadable)?;
            program.texts.push(text);
            for wanted in program.wanted(imports, uses) {
                program.add(wanted, &mut due);
            }
            if due.is_empty() {
                unlisted
                    .wanted(&program.facts, grammar)
                    .into_iter()
                    .for_each(|path| program.add(path, &mut due));
            }
        }
        Ok(program)
    }

    fn index(grammar: Grammar, own: &Files) -> Self {
        let (mut modules, mut stems) = (HashMap::new(), HashMap::new());
        let includes_anything = matches!(grammar, Grammar::C | Grammar::Cpp);
        let is_module =
            |path: &Path| is_source(grammar, path) || (includes_anything && path.extension().is_some());
        // Go imports only whole packages.
        for path in own.keys().filter(|path| grammar != Grammar::Go && is_module(path)) {
            let bare = path.with_extension("");
            let stands_for_folder = ["__init__", "index", "mod"].iter().any(|name| bare.ends_with(name));
            let folder = path.parent().filter(|_| stands_for_folder).map(Path::to_owned);
            let keeps_extension = matches!(grammar, Grammar::C | Grammar::Cpp | Grammar::Racket);
            let others = [Some(bare), folder].into_iter().flatten().filter(|_| !keeps_extension);
            for key in others.chain([path.to_path_buf()]) {
                stems.entry(key.file_name().unwrap_or_default().into()).or_insert_with(|| path.to_path_buf());
                modules.insert(key, path.to_path_buf());
            }
        }
        let (facts, texts, indices) = Default::default();
        Self { grammar, facts, texts, named: 0, modules, stems, indices }
    }

    fn add(&mut self, path: PathBuf, due: &mut VecDeque<PathBuf>) {
        if !self.indices.contains_key(&path) {
            self.indices.insert(path.clone(), self.indices.len());
            due.push_back(path);
        }
    }

    /// The files that the last file read brings in, by its imports and uses from these indices on.
    fn wanted(&self, imports: usize, uses: usize) -> Vec<PathBuf> {
        let (facts, file) = (&self.facts, self.facts.files.len() - 1);
        let mut wanted = Vec::new();
        for import in &facts.imports[imports..] {
            wanted.extend(self.find(file, &import.module).map(|(path, _)| path));
            let anywhere =
                import.module.last().filter(|_| import.local && self.find(file, &import.module).is_none());
            wanted.extend(anywhere.and_then(|name| self.stems.get(Path::new(name))));
        }
        // `from package import module` names a file only with its last part.
        let scopes = facts.scopes[facts.files[file].scope..].iter();
        let aliases =
            scopes.flat_map(|scope| scope.names.values()).flat_map(|name| &facts.names[*name].aliases);
        wanted.extend(aliases.filter_map(|alias| Some(self.find(file, alias)?.0)));
        if self.grammar == Grammar::Java {
            let parts: HashSet<_> = facts.uses[uses..].iter().flat_map(|used| &used.path).collect();
            let unknown = parts.into_iter().filter(|part| !facts.classes.contains_key(*part));
            wanted.extend(unknown.filter_map(|part| self.stems.get(Path::new(part))));
        }
        wanted.sort();
        wanted.into_iter().cloned().collect()
    }

    /// The student's file that the start of `path` names when `file` says it, and how many parts name it.
    fn find(&self, file: usize, path: &[String]) -> Option<(&PathBuf, usize)> {
        const LONGEST: usize = 16;
        // Haskell's `.` and Racket's `/` are names, and no steps of a path.
        let steps = path.iter().take(LONGEST).take_while(|part| !part.starts_with(['.', '/'])).count();
        (1..=steps).rev().find_map(|length| {
            let relative: PathBuf = path[..length].iter().collect();
            let mut folders = self.facts.files[file].path.ancestors().skip(1);
            Some((folders.find_map(|folder| self.modules.get(&folder.join(&relative)))?, length))
        })
    }

    /// As [`Self::find`], with the file's index and the rest of `path`.
    pub fn module<'p>(&self, file: usize, path: &'p [String]) -> Option<(usize, &'p [String])> {
        let (found, length) = self.find(file, path)?;
        Some((*self.indices.get(found)?, &path[length..]))
    }
}
