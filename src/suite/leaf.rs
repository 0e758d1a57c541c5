//! From a leaf's state to its test.

use std::sync::Arc;

use super::cases::Answers;
use super::listing::{Directory, name, role};
use super::{TOP_ID, Test};
use crate::language::{Case, Language, forbid};
use crate::options::{CompareMode, Kind, State};
use crate::record::TestInfo;
use crate::sexp::{self, Problem};
use crate::{files, judge};

/// What a directory passes down.
#[derive(Clone)]
pub struct Scope {
    pub state: State,
    pub language: Option<Arc<dyn Language>>,
    /// Whether something that decides what the tests are went wrong, so that more errors would be noise.
    pub in_doubt: bool,
    /// The id of the outermost directory above that has a `worth`.
    pub under_worth: Option<String>,
    /// The `desc` written in the question's own directory, once that is known not to be a leaf.
    pub question_desc: String,
}

/// The leaf's test, which has no cases if there are problems.
pub fn test(scope: Scope, dir: &Directory, answers: &Answers) -> (Test, Vec<Problem>) {
    let Scope { mut state, language, in_doubt, question_desc, .. } = scope;
    if state.id.is_empty() {
        state.id = TOP_ID.into();
    }
    // A deeper kind has replaced these.
    if state.kind != Kind::Manual && state.forms.remove("manual").is_some() {
        state.settings_mut().manual = None;
    }
    if state.kind != Kind::Unit && !state.settings.unit.is_empty() {
        state.settings_mut().unit.clear();
        state.forms.remove("unit");
    }
    let language = language.filter(|_| state.kind != Kind::Manual);
    let (cases, problems) = match (!in_doubt).then(|| cases(&state, language.as_deref(), dir, answers)) {
        Some(Ok(cases)) => (cases, Vec::new()),
        Some(Err(problems)) => (Vec::new(), problems),
        None => Default::default(),
    };
    let settings = &state.settings;
    let info = TestInfo {
        id: state.id.clone(),
        desc: settings.desc.clone(),
        question_desc,
        hint: settings.hint.clone(),
        value: settings.value.clone(),
        visibility: settings.visibility,
        requires: settings.requires.clone(),
        selected: true,
    };
    (Test { info, state, language, cases, stage: 0, scaled_by: Vec::new() }, problems)
}

fn cases(
    state: &State,
    language: Option<&dyn Language>,
    dir: &Directory,
    answers: &Answers,
) -> Result<Vec<Case>, Vec<Problem>> {
    if state.kind == Kind::Manual {
        return Ok(vec![Case { name: "1".into(), ..Case::default() }]);
    }
    let base = answers.cases(state);
    let has_something = state.kind_origin.is_some()
        || state.settings.args.is_some()
        || !state.settings.output_files.is_empty()
        || base.iter().any(|case| case.input.is_some() || case.output.is_some())
        || language.is_some_and(|language| language.config().definition.is_some());
    let language = match language {
        Some(language) if has_something => language,
        None if has_something || (!dir.files.is_empty() && state.depth > 0) => {
            return Err(vec![no_language(state)]);
        }
        _ => return Err(vec![nothing_to_test(state, dir)]),
    };
    let mut problems = bad_patterns(state, &base);
    problems.extend(forbid::check(language, state).err());
    if state.settings.memcheck.is_some() && !language.has_memcheck() {
        problems.push(state.problem_with("memcheck", "`memcheck` is for C and C++"));
    }
    match language.cases(state, base) {
        Ok(cases) if cases.is_empty() => problems.push(nothing_to_test(state, dir)),
        Ok(cases) if problems.is_empty() => return Ok(cases),
        Ok(_) => {}
        Err(found) => problems.extend(found),
    }
    Err(problems)
}

/// Answers are left out, since `runtests answers` must be able to replace a bad one.
fn bad_patterns(state: &State, cases: &[Case]) -> Vec<Problem> {
    let settings = &state.settings;
    if settings.compare.mode != CompareMode::Regex || settings.diff.is_some() {
        return Vec::new();
    }
    let outputs = cases.iter().filter(|case| case.answer.is_none()).filter_map(|case| case.output.as_ref());
    let check = |path| {
        let pattern = files::read_staff_data(path).map_err(|error| error.to_string())?;
        judge::check_pattern(&pattern, settings.compare)
    };
    (outputs.chain(settings.output_files.iter().map(|(_, expected)| expected)))
        .filter_map(|path| Some(Problem::at(path, check(path).err()?)))
        .map(|problem| {
            problem.help("under (compare regex), put a backslash before a character that is meant literally")
        })
        .collect()
}

/// Placed at the question, so that it is reported once for all of its tests.
fn no_language(state: &State) -> Problem {
    let question = state.id.split('/').next().unwrap_or_default();
    let top = &state.assignment.hierarchy;
    Problem::at(top.join(question), format!("no language is set for `{question}`"))
        .help(format!("write one, such as (language python), in {}", top.join("options.ss").display()))
}

fn nothing_to_test(state: &State, dir: &Directory) -> Problem {
    if state.depth == 0 {
        let help = "each test is a directory under in/; `runtests init DIR --language L` makes an example";
        return Problem::at(&dir.path, "there are no tests here").help(help);
    }
    let known = ["input", "output", "options.ss", "cases.ss", "cases.json", "test.py", "test.ss", "test.exe"];
    let guess = dir.files.iter().find_map(|file| match sexp::nearest(&role(file), known)? {
        meant if meant == role(file) => Some(format!("{} makes no test in this language", name(file))),
        meant => Some(format!("`{}` is ignored: did you mean `{meant}`?", name(file))),
    });
    let help =
        "give it input and output files, cases.ss or a test script; if it holds data, name it in (files ...)";
    Problem::at(&dir.path, format!("`{}` has nothing to test", state.id))
        .help(guess.unwrap_or_else(|| help.into()))
}
