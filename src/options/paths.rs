//! The options that name files. A name is resolved where it was written.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Checker, Form, State};
use crate::files::Tree;
use crate::sexp::{Datum, Problem};

/// An absolute path without `.` or `..`, worked out from the names alone.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in absolute(path).components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// The names that `form` may use as data, and their paths, which are then neither cases nor tests.
pub fn named_paths(form: &Form) -> impl Iterator<Item = (&str, PathBuf)> {
    let skipped = match form.name.as_str() {
        "files" | "diff" | "unit" | "classpath" | "expose" | "toolchain" => 0,
        "output-file" => 1,
        _ => form.values.len(),
    };
    form.values
        .iter()
        .skip(skipped)
        .filter_map(Datum::text)
        .map(|name| (name, normalize(&resolve(form, name))))
}

fn resolve(form: &Form, name: &str) -> PathBuf {
    match name.strip_prefix("~/") {
        Some(below) => std::env::home_dir().unwrap_or_default().join(below),
        None => absolute(&form.dir().join(name)),
    }
}

/// The file or directory that `value` names.
fn existing(form: &Form, value: &Datum) -> Result<PathBuf, Problem> {
    let name = value.plain_text()?;
    let path = resolve(form, name);
    if !name.is_empty() && path.exists() {
        return Ok(path);
    }
    let neighbours = path.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    let problem = value.problem(format!("`{}` names `{name}`, which does not exist", form.name));
    Err(problem.help(format!("it was looked for at {}", path.display())).suggest(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned()),
    ))
}

/// `name` without any `./`, unless it leads out of its directory.
fn inside(name: &str) -> Option<PathBuf> {
    let path: PathBuf = Path::new(name).components().filter(|part| *part != Component::CurDir).collect();
    let stays = path.components().all(|part| matches!(part, Component::Normal(_)));
    (stays && !name.starts_with("~/") && path.file_name().is_some()).then_some(path)
}

/// Names that a submission could hold. Any other would be every student's zero.
pub(super) fn loadcode(form: &Form) -> Result<Vec<String>, Problem> {
    let names = form.some().and(form.texts())?;
    match form.values.iter().zip(&names).find(|(_, name)| inside(name).is_none()) {
        Some((value, _)) => Err(value
            .problem("this names no file inside a submission")
            .help("write its path from the top of the submission, such as \"src/a1.py\"")),
        None => Ok(names),
    }
}

fn provided(state: &State, name: &str) -> Option<PathBuf> {
    let name = inside(name).filter(|name| state.assignment.provided.get(name).is_some())?;
    Some(absolute(&state.assignment.root.join("provided").join(name)))
}

/// Files beside the options file, or else in `provided/`.
pub(super) fn staff_files(state: &State, form: &Form) -> Result<Vec<PathBuf>, Problem> {
    let find =
        |value| existing(form, value).or_else(|problem| provided(state, value.plain_text()?).ok_or(problem));
    form.values.iter().map(find).collect()
}

/// `path` without any `..`, since the suite's directories that it passes through are not in the sandbox.
/// Links after the last one stay, as a virtualenv's Python must.
fn direct(path: &Path) -> PathBuf {
    let climbed = path.ancestors().find(|part| part.ends_with(".."));
    let joined = |climbed: &Path| Some(climbed.canonicalize().ok()?.join(path.strip_prefix(climbed).ok()?));
    climbed.and_then(joined).unwrap_or_else(|| path.into())
}

pub(super) fn expose(state: &mut State, form: &Form) -> Result<(), Problem> {
    for value in &form.values {
        state.settings_mut().expose.push(direct(&existing(form, value)?));
    }
    Ok(())
}

/// A missing toolchain is the machine's fault rather than the suite's, so it is not looked for yet.
pub(super) fn toolchain(form: &Form) -> Result<PathBuf, Problem> {
    let name = form.text()?;
    let path = resolve(form, &name);
    Ok(if name.contains('/') || path.is_file() { direct(&path) } else { name.into() })
}

fn add(tree: &mut Tree, value: &Datum, source: &Path, name: &Path) -> Result<(), Problem> {
    tree.add_staff_path(source, name).map_err(|error| value.problem(format!("cannot read this: {error}")))
}

pub(super) fn files(state: &mut State, form: &Form) -> Result<(), Problem> {
    let mut tree = Tree::default();
    for value in &form.values {
        let source = existing(form, value)?;
        let written = value.plain_text()?;
        let name = inside(written).or_else(|| Path::new(written).file_name().map(PathBuf::from)).ok_or_else(
            || value.problem("this would give the student's code the test itself").help("name each file"),
        )?;
        add(&mut tree, value, &source, &name)?;
    }
    state.settings_mut().files.push(Arc::new(tree));
    Ok(())
}

pub(super) fn output_file(state: &mut State, form: &Form) -> Result<(), Problem> {
    let [written, expected] = form.exactly()?;
    let name = inside(written.plain_text()?)
        .ok_or_else(|| written.problem("an output file must be inside the working directory"))?;
    let path = existing(form, expected)?;
    if !path.is_file() {
        return Err(expected.problem("what is expected must be a file"));
    }
    let repeats = state.form(&form.name).is_some_and(|earlier| earlier.dir() == form.dir());
    let outputs = &mut state.settings_mut().output_files;
    outputs.retain(|(other, _)| repeats && *other != name);
    outputs.push((name, path));
    Ok(())
}

pub(super) fn modules(state: &mut State, form: &Form) -> Result<(), Problem> {
    let provided = state.assignment.provided.clone();
    for value in &form.values {
        let written = value.plain_text()?;
        let name = inside(written).filter(|name| provided.get(name).is_some()).ok_or_else(|| {
            let problem = value.problem(format!("there is no `{written}` in provided/"));
            let names = provided.files.keys().map(|path| path.to_string_lossy());
            problem
                .help("`modules` names files of the assignment's provided/ directory")
                .suggest(written, names)
        })?;
        if !state.settings.modules.contains(&name) {
            state.settings_mut().modules.push(name);
        }
    }
    Ok(())
}

pub(super) fn diff(state: &mut State, form: &Form) -> Result<(), Problem> {
    let first = &form.some()?[0];
    let mut args = form.texts()?;
    let name = args.remove(0);
    let mut files = Tree::default();
    for (value, arg) in form.values[1..].iter().zip(&args) {
        if let Some(name) = inside(arg).filter(|name| form.dir().join(name).is_file()) {
            add(&mut files, value, &form.dir().join(&name), &name)?;
        }
    }
    let beside = Some(resolve(form, &name)).filter(|path| path.is_file() && !name.starts_with('/'));
    let own = beside.or_else(|| provided(state, &name));
    let in_suite = own.is_some();
    let on_path = || which::which(&name).ok().filter(|_| name.starts_with('/') || !name.contains('/'));
    let program = own.or_else(on_path).ok_or_else(|| {
        let problem = first.problem(format!("the checker `{name}` was not found"));
        problem.help("put it beside this file, in provided/ or on PATH")
    })?;
    state.settings_mut().diff = Some(Checker { program, in_suite, args, files: Arc::new(files) });
    Ok(())
}
