//! Finding an assignment from a path in it, and reading what lies outside its hierarchy.

use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Request;
use crate::files::Tree;
use crate::options::{self, Assignment};
use crate::sexp::Problem;

/// The names in an assignment that are never part of its hierarchy.
pub const RESERVED: [&str; 9] = [
    "provided",
    "solution",
    "variants",
    "answers",
    "languages",
    "config.ss",
    "config.rkt",
    "mark-scheme",
    "computeMarks-postprocess",
];

/// An assignment, and a part of its hierarchy.
pub struct Location {
    root: PathBuf,
    has_in: bool,
    /// The part's id, which is empty for the whole.
    pub part: String,
}

/// `STEM.ss` or `STEM.rkt` in `dir`. Having both is a problem.
pub fn scheme_file(dir: &Path, stem: &str) -> Result<Option<PathBuf>, Problem> {
    match ["ss", "rkt"].map(|extension| dir.join(format!("{stem}.{extension}"))) {
        [ss, rkt] if ss.is_file() && rkt.is_file() => Err(both(&ss, &rkt)),
        paths => Ok(paths.into_iter().find(|path| path.is_file())),
    }
}

/// The problem with two files that have one role.
pub fn both(first: &Path, second: &Path) -> Problem {
    let [one, other] = [first, second].map(|path| path.file_name().unwrap_or_default().display());
    Problem::at(second, format!("both {one} and {other} are in one directory")).help("keep one of them")
}

/// Climbs from `path` to the assignment that it is in.
pub fn locate(path: &Path) -> Result<Location, Problem> {
    let real = path.canonicalize().map_err(|error| {
        let help = "name an assignment's directory, or a command that `runtests --help` lists";
        Problem::at(path, format!("cannot open the assignment: {error}")).help(help)
    })?;
    if !real.is_dir() {
        let help = "name the assignment first, and then the submission";
        return Err(Problem::at(path, "an assignment is a directory, and this is a file").help(help));
    }
    // A part that is a link belongs to the assignment that it was named through.
    let named =
        Some(options::normalize(path)).filter(|named| named.canonicalize().is_ok_and(|it| it == real));
    let climbed = named.into_iter().chain([real.clone()]).find_map(|start| Some((climb(&start)?, start)));
    let Some((root, start)) = climbed else {
        return Ok(Location {
            root: path.components().collect(),
            has_in: path.join("in").is_dir(),
            part: String::new(),
        });
    };
    let has_in = root.join("in").is_dir();
    let below: Vec<_> = start.iter().skip(root.iter().count()).map(|name| name.to_string_lossy()).collect();
    let part = below[usize::from(has_in)..].join("/");

    let mut shown: PathBuf = path.components().collect();
    for _ in &below {
        match shown.components().next_back() {
            Some(Component::Normal(_)) => drop(shown.pop()),
            _ => shown.push(".."),
        }
    }
    if shown.as_os_str().is_empty() {
        shown.push(".");
    }
    let root = if shown.canonicalize().ok() == root.canonicalize().ok() { shown } else { root };
    Ok(Location { root, has_in, part })
}

/// The assignment above `start`, if `start` is not one itself.
fn climb(start: &Path) -> Option<PathBuf> {
    let has_options = |dir: &Path| !matches!(scheme_file(dir, "options"), Ok(None));
    let is_assignment = |dir: &Path| RESERVED.iter().chain(&["in"]).any(|name| dir.join(name).exists());

    // Any directory may be called `in`. It is this one's hierarchy if it passes options down to
    // it, or if nothing on the way looks like an assignment in its own right.
    for top in start.ancestors().filter(|dir| dir.ends_with("in")) {
        let between = || start.ancestors().take_while(|dir| *dir != top);
        if has_options(top) && !start.join("in").is_dir() || !between().any(is_assignment) {
            return top.parent().map(PathBuf::from);
        }
    }

    // With no `in`, it is the highest directory with options, short of a shared or home directory.
    let home = std::env::home_dir();
    let is_shared = |dir: &Path| dir.metadata().is_ok_and(|found| found.permissions().mode() & 0o1000 != 0);
    let mut root = None;
    for (below, dir) in start.ancestors().zip(start.ancestors().skip(1)) {
        let outside = RESERVED.iter().any(|name| below.ends_with(name)) || dir.join("in").is_dir();
        if outside
            || is_assignment(below)
            || below.join(".git").exists()
            || is_shared(dir)
            || home.as_deref() == Some(dir)
        {
            break;
        }
        if has_options(dir) {
            root = Some(dir.into());
        }
    }
    root
}

/// Reads `config.ss` and `provided/`, and lays the command line over them.
pub fn read_assignment(location: &Location, request: &Request, problems: &mut Vec<Problem>) -> Assignment {
    let root = location.root.clone();
    let config = scheme_file(&root, "config").map_err(|problem| problems.push(problem)).ok().flatten();
    let mut config = config.map(|path| options::read_config(&path, problems)).unwrap_or_default();
    config.model = request.model.clone().or(config.model);
    config.model_url = request.model_url.clone().or(config.model_url);

    let (mut provided, source) = (Tree::default(), root.join("provided"));
    if source.is_file() {
        problems.push(Problem::at(&source, "`provided` must be a directory"));
    } else if source.symlink_metadata().is_ok()
        && let Err(error) = provided.add_staff_path(&source, Path::new(""))
    {
        problems.push(Problem::at(&source, format!("cannot read provided/: {error}")));
    }
    if let Some(dir) = request.languages.as_ref().filter(|dir| !dir.is_dir()) {
        problems.push(Problem::at(dir, "--languages must name a directory"));
    }
    let course = std::env::home_dir().map(|home| home.join("bittersuite_languages"));
    Assignment {
        hierarchy: if location.has_in { root.join("in") } else { root.clone() },
        name: options::normalize(&root).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        provided: Arc::new(provided),
        language_dirs: [Some(root.join("languages")), request.languages.clone(), course]
            .into_iter()
            .flatten()
            .collect(),
        replies: request.replies.clone(),
        verbosity: request.verbosity.or(config.verbosity).unwrap_or(1),
        config,
        root,
    }
}
