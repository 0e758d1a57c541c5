//! The table of options. It drives parsing, suggestions, `explain`, the man page and the
//! environment of staff's programs.

use std::collections::HashSet;

use super::spec::Inheritance::{AddsUp, NotInherited, Repeats};
use super::spec::{Spec, set};
use super::{
    Accept, Compare, CompareMode, EvaluatorReset, Form, Generate, Kind, Load, Memcheck, Scoring, State, paths,
};
use crate::mark;
use crate::record::Visibility;
use crate::sexp::Problem;

type Entry = Spec<State>;

/// Racket's `random-seed` takes no more.
const MAX_SEED: u32 = i32::MAX as u32;

/// Every option of an options file.
#[rustfmt::skip]
pub static OPTIONS: &[Entry] = &[
    Entry::new("(language L)",
        "The language of the tests below: any name or alias that `runtests languages` lists, in any \
         letter case, or a custom language. It is applied before the other forms of its file.",
        |_, f| Err(f.name_problem("the language cannot be chosen here").help("choose it in options.ss"))),
    Entry::new("(value N)",
        "The marks for each test below. It is exact, and may be 0 or a fraction.",
        |s, f| set(&mut s.settings_mut().value, f.marks()?)).or("1"),
    Entry::new("(worth N)",
        "Scale the values below so that this directory totals N. Inner directories are scaled first.",
        |_, f| f.marks().map(drop)).with(NotInherited),
    Entry::new("(desc S)",
        "What the test checks.",
        |s, f| set(&mut s.settings_mut().desc, f.text()?)).or(""),
    Entry::new("(hint S)",
        "Advice that is shown when the test fails.",
        |s, f| set(&mut s.settings_mut().hint, f.text()?)).or(""),
    Entry::new("(timeout N)",
        "Stop a case after N CPU seconds, or after 3N elapsed seconds less its time waiting for a CPU.",
        |s, f| set(&mut s.settings_mut().timeout, f.amount("seconds")?)).or("60"),
    Entry::new("(memory N)",
        "The MB of memory that each case may use.",
        |s, f| set(&mut s.settings_mut().memory, f.amount("MB")?)).or("1024"),
    Entry::new("(build-timeout N)",
        "CPU seconds for a build. Builds and a language's start-up are outside a case's limits.",
        |s, f| set(&mut s.settings_mut().build_timeout, f.amount("seconds")?)).or("60"),
    Entry::new("(output-limit N)",
        "The MB that a case may print.",
        |s, f| set(&mut s.settings_mut().output_limit, f.amount("MB")?)).or("8"),
    Entry::new("(loadcode F...)",
        "The student's files under test: names, paths or globs. The whole submission is in the \
         working directory.",
        |s, f| set(&mut s.settings_mut().loadcode, paths::loadcode(f)?)).or(""),
    Entry::new("(toolchain PATH)",
        "The interpreter or compiler, such as a course virtualenv's Python, in place of the one on PATH.",
        |s, f| set(&mut s.settings_mut().toolchain, Some(paths::toolchain(f)?))),
    Entry::new("(expose DIR...)",
        "More directories that code may read.",
        paths::expose).with(AddsUp),
    Entry::new("(needs MODULE...)",
        "Libraries whose absence is an error of the marking machine, not the student's zero.",
        |s, f| set(&mut s.settings_mut().needs, f.texts()?)),
    Entry::new("(seed N)",
        "The seed of Python's, numpy's and Racket's random generators in each case.",
        |s, f| set(&mut s.settings_mut().seed, f.whole(0..=MAX_SEED)?)).or("0"),
    Entry::new("(args A...)",
        "The program's arguments.",
        |s, f| set(&mut s.settings_mut().args, Some(f.texts()?))).or(""),
    Entry::new("(env NAME V)",
        "One variable of the program's otherwise clean environment.",
        env).with(AddsUp),
    Entry::new("(files F...)",
        "Files or directories, beside this options file, to put in the working directory.",
        paths::files).with(AddsUp),
    Entry::new("(output-file NAME EXPECTED)",
        "A file that the program must write, which is compared with EXPECTED as output is.",
        paths::output_file).with(Repeats),
    Entry::new("(memcheck asan|valgrind|none)",
        "Watch a C or C++ program's use of memory. Any report fails the case.",
        |s, f| set(&mut s.settings_mut().memcheck, f.choice(&[
            ("asan", Some(Memcheck::Asan)), ("valgrind", Some(Memcheck::Valgrind)), ("none", None),
        ])?)),
    Entry::new("(manual RUBRIC)",
        "Run nothing, and defer the test to a person, who is shown RUBRIC.",
        manual),
    Entry::new("(exit-code N|any)",
        "The exit code that the program must give.",
        exit_code).or("0"),
    Entry::new("(compare MODE FLAG...)",
        "How output is compared. The mode `lines` ignores line-end style, trailing spaces and \
         trailing blank lines; `exact` compares bytes; `tokens` compares the words between white \
         space; `regex` matches the whole output. The flags are `ignore-case` and `any-order`. It \
         replaces an inherited `diff`.",
        compare).or("lines"),
    Entry::new("(tolerance X)",
        "How far a number may be from the expected one, relatively or absolutely. Without it, floats \
         that functions return may be 1e-9 away, and output must match as text. NaN is near nothing.",
        |s, f| set(&mut s.settings_mut().tolerance, Some(mark::to_f64(&f.marks()?)))),
    Entry::new("(diff PROGRAM ARG...)",
        "A checker, beside this options file, in provided/ or on PATH, which is given the actual and \
         expected files. It answers as test.exe does, or else by exit 0 or 1. Exit 1 with text on \
         stderr is a crash, and so an error.",
        paths::diff),
    Entry::new("(scoring share|all)",
        "Whether a test earns the share of its cases that pass, or all or nothing.",
        |s, f| set(&mut s.settings_mut().scoring, f.choice(&[("share", Scoring::Share), ("all", Scoring::All)])?))
        .or("share"),
    Entry::new("(requires ID...)",
        "Skip the tests below, at 0, unless these tests or directories earned full marks. If one is \
         deferred or in error, so are they. An id is a path from the top of the hierarchy.",
        requires).with(Repeats),
    Entry::new("(forbid NAME...)",
        "Functions, imports, `loops` or `recursion` that may not be used. In function and script \
         tests only the code that the test reaches counts. A student's own definition of a name is fine.",
        |s, f| restrict(s, f, true)).with(AddsUp),
    Entry::new("(allow NAME...)",
        "Lift an inherited `forbid` of these names.",
        |s, f| restrict(s, f, false)).with(AddsUp),
    Entry::new("(visibility public|shown|mark-only|hidden)",
        "What students see: everything, for `shown` and `public`; the id, description and mark, for \
         `mark-only`; only the total, for `hidden`. Only `public` tests are in the students' package.",
        |s, f| set(&mut s.settings_mut().visibility, f.choice(&[
            ("public", Visibility::Public), ("shown", Visibility::Shown),
            ("mark-only", Visibility::MarkOnly), ("hidden", Visibility::Hidden),
        ])?)).or("shown"),
    Entry::new("(load forgiving|strict)",
        "In Python and Racket function and script tests, whether a top-level statement that fails is \
         noted while the rest still loads, or fails the test.",
        |s, f| set(&mut s.settings_mut().load, f.choice(&[("forgiving", Load::Forgiving), ("strict", Load::Strict)])?))
        .or("forgiving"),
    Entry::new("(build CMD...)",
        "For the language `command`: what builds the submission, once.",
        |s, f| set(&mut s.settings_mut().build, f.texts()?)),
    Entry::new("(run CMD...)",
        "For the language `command`: what each case runs.",
        |s, f| set(&mut s.settings_mut().run, f.some().and(f.texts())?)),
    Entry::new("(flags F...)",
        "More arguments for the compiler.",
        |s, f| set(&mut s.settings_mut().flags, f.texts()?)),
    Entry::new("(function NAME)",
        "The function that cases.ss or cases.json calls; `solution` if none is named.",
        |s, f| set(&mut s.settings_mut().function, Some(f.text()?))),
    Entry::new("(signature (TYPE...) TYPE)",
        "The types of the function's parameters and result: int, long, bigint, float, bool, char, \
         string, void, (list T), (map K V), (tuple T...) and (option T). Compiled languages need it.",
        |s, f| set(&mut s.settings_mut().signature, Some(f.exactly::<2>()?.to_vec()))),
    Entry::new("(in-place B)",
        "Check the function's first argument after the call, rather than its result.",
        |s, f| set(&mut s.settings_mut().in_place, f.boolean()?)).or("#f"),
    Entry::new("(equal EXPR)",
        "The function that compares a script's result with what is expected: a Racket expression, or \
         Python in a string.",
        |s, f| set(&mut s.settings_mut().equal, Some(f.one()?.clone()))),
    Entry::new("(modules F...)",
        "Files of provided/ to load ahead of the student's code.",
        paths::modules).with(AddsUp),
    Entry::new("(evaluator-reset before-test|before-expression|never)",
        "When a Racket student's state is made fresh. With `never`, sibling tests share it, in order.",
        |s, f| set(&mut s.settings_mut().evaluator_reset, f.choice(&[
            ("before-test", EvaluatorReset::BeforeTest), ("before-expression", EvaluatorReset::BeforeExpression),
            ("never", EvaluatorReset::Never),
        ])?)).or("before-test"),
    Entry::new("(unit FILE...)",
        "Run these pytest, unittest or JUnit files, with one case for each of their tests.",
        unit),
    Entry::new("(classpath JAR...)",
        "Java libraries to build and run with.",
        |s, f| paths::staff_files(s, f).map(|jars| s.settings_mut().classpath = jars)),
    Entry::new("(generate description|name)",
        "What a prose answer is: a description of the function (also spelled `cgbg`), or only a name \
         for it (`redef`).",
        |s, f| set(&mut s.settings_mut().generate, f.choice(&[
            ("description", Generate::Description), ("name", Generate::Name),
            ("cgbg", Generate::Description), ("redef", Generate::Name),
        ])?)).or("description"),
    Entry::new("(variants N)",
        "How many versions of the code the model writes from a prose answer.",
        |s, f| set(&mut s.settings_mut().variants, f.whole(1..=100)?)).or("1"),
    Entry::new("(accept all|any|majority|mean)",
        "How many of those versions must pass, or `mean` for their average.",
        |s, f| set(&mut s.settings_mut().accept, f.choice(&[
            ("all", Accept::All), ("any", Accept::Any), ("majority", Accept::Majority), ("mean", Accept::Mean),
        ])?)).or("all"),
    Entry::new("(assumptions S)",
        "What the model may assume about the function's arguments.",
        |s, f| set(&mut s.settings_mut().assumptions, f.text()?)),
    Entry::new("(examples (ARGS RESULT)...)",
        "Calls that the model is shown.",
        |s, f| set(&mut s.settings_mut().examples, f.values.clone())),
    Entry::new("(max-segments N)",
        "The most steps that a prose answer may describe before it counts as a line-by-line reading.",
        |s, f| set(&mut s.settings_mut().max_segments, Some(f.whole(1..=10_000)?))),
    Entry::new("(thread-children B)",
        "Accepted from BitterSuite suites. Tests always run in parallel.",
        |_, f| f.boolean().map(drop)),
];

fn env(state: &mut State, form: &Form) -> Result<(), Problem> {
    let [written, value] = form.exactly()?;
    let name = written.plain_text()?;
    if name.is_empty() || name.contains('=') {
        return Err(written.problem(format!("`{name}` cannot name a variable")));
    }
    state.settings_mut().env.insert(name.into(), value.plain_text()?.into());
    Ok(())
}

fn manual(state: &mut State, form: &Form) -> Result<(), Problem> {
    state.settings_mut().manual = Some(form.text()?);
    if state.kind == Kind::Custom {
        // Choosing a custom language says how tests are run, not that this directory holds one.
        state.kind_origin = None;
    }
    state.set_kind(Kind::Manual, form.place())
}

fn unit(state: &mut State, form: &Form) -> Result<(), Problem> {
    form.some()?;
    state.settings_mut().unit = paths::staff_files(state, form)?;
    state.set_kind(Kind::Unit, form.place())
}

fn exit_code(state: &mut State, form: &Form) -> Result<(), Problem> {
    let any = form.one()?.text().is_some_and(|text| text.eq_ignore_ascii_case("any"));
    set(&mut state.settings_mut().exit_code, if any { None } else { Some(form.whole(0..=255)?) })
}

fn compare(state: &mut State, form: &Form) -> Result<(), Problem> {
    #[derive(Clone, Copy)]
    enum Word {
        Mode(CompareMode),
        IgnoreCase,
        AnyOrder,
    }
    let words = [
        ("lines", Word::Mode(CompareMode::Lines)),
        ("exact", Word::Mode(CompareMode::Exact)),
        ("tokens", Word::Mode(CompareMode::Tokens)),
        ("regex", Word::Mode(CompareMode::Regex)),
        ("ignore-case", Word::IgnoreCase),
        ("any-order", Word::AnyOrder),
    ];
    let (mut compare, mut has_mode) = (Compare::default(), false);
    for value in form.some()? {
        match form.choose(value, &words)? {
            Word::Mode(_) if has_mode => return Err(value.problem("`compare` takes one mode")),
            Word::Mode(mode) => (compare.mode, has_mode) = (mode, true),
            Word::IgnoreCase => compare.ignore_case = true,
            Word::AnyOrder => compare.any_order = true,
        }
    }
    // Otherwise the inherited checker would go on deciding, and this form would silently do nothing.
    if state.form("diff").is_some_and(|diff| diff.dir() != form.dir()) {
        state.forms.remove("diff");
        state.settings_mut().diff = None;
    }
    set(&mut state.settings_mut().compare, compare)
}

fn requires(state: &mut State, form: &Form) -> Result<(), Problem> {
    let ids = form.texts()?;
    if state.form(&form.name).is_some_and(|earlier| earlier.dir() != form.dir()) {
        state.settings_mut().requires.clear();
    }
    state.settings_mut().requires.extend(ids.iter().map(|id| id.trim_end_matches('/').to_owned()));
    Ok(())
}

/// Moves names between the forbidden and the allowed.
fn restrict(state: &mut State, form: &Form, forbid: bool) -> Result<(), Problem> {
    let names = form.texts()?;
    let settings = state.settings_mut();
    let moved: HashSet<_> = names.iter().collect();
    settings.forbid.retain(|name| !moved.contains(name));
    settings.allow.retain(|name| !moved.contains(name));
    if forbid { &mut settings.forbid } else { &mut settings.allow }.extend(names);
    Ok(())
}
