//! Each test's settings, and the line that set each.

use std::collections::HashSet;
use std::io;

use termcolor::{ColorSpec, WriteColor};

use super::remark::counted;
use crate::mark::{self, Exact};
use crate::options::{Form, Kind, OPTIONS, normalize};
use crate::report::harmless_line;
use crate::suite::{Plan, Test, is_base_role};

/// Explains `tests`, which belong to `plan`. At verbosity 0 it gives only the totals.
pub fn write(plan: &Plan, tests: &[&Test], out: &mut dyn WriteColor) -> io::Result<()> {
    let verbosity = plan.assignment.verbosity;
    if verbosity > 0 {
        // Repeating the defaults under each of many tests would bury what the suite says.
        let defaults_each = tests.len() == 1 || verbosity > 1;
        for test in tests {
            write_test(test, defaults_each, out)?;
        }
        if !defaults_each {
            heading("unless set above", out)?;
            write_defaults(|name| tests.iter().any(|test| applies(name, test)), out)?;
            writeln!(out)?;
        }
        let cases = plan.tests.iter().flat_map(|test| &test.cases);
        let helpers: HashSet<_> = cases.flat_map(|case| &case.helpers).map(|path| normalize(path)).collect();
        let ignored: Vec<_> =
            plan.ignored.iter().filter(|path| !helpers.contains(&normalize(path))).collect();
        if !ignored.is_empty() {
            heading("ignored files", out)?;
            for file in ignored {
                writeln!(out, "  {}", harmless_line(&file.to_string_lossy()))?;
            }
            writeln!(out)?;
        }
        for question in tests.chunk_by(|a, b| a.info.question() == b.info.question()) {
            writeln!(out, "{}: {}", harmless_line(question[0].info.question()), total(question))?;
        }
    }
    heading(&format!("total: {}", total(tests)), out)
}

fn total(tests: &[&Test]) -> String {
    format!("{} in {}", marks(&tests.iter().map(|test| &test.info.value).sum()), counted(tests.len(), "test"))
}

fn marks(value: &Exact) -> String {
    format!("{} {}", mark::show(value), if *value == mark::whole(1) { "mark" } else { "marks" })
}

fn heading(text: &str, out: &mut dyn WriteColor) -> io::Result<()> {
    out.set_color(ColorSpec::new().set_bold(true))?;
    write!(out, "{}", harmless_line(text))?;
    out.reset()?;
    writeln!(out)
}

fn row(name: &str, value: &str, origin: &str, out: &mut dyn WriteColor) -> io::Result<()> {
    write!(out, "  {:<15} {:<24} ", harmless_line(name), harmless_line(value))?;
    out.set_color(ColorSpec::new().set_dimmed(true))?;
    write!(out, "{}", harmless_line(origin))?;
    out.reset()?;
    writeln!(out)
}

fn write_form(form: &Form, out: &mut dyn WriteColor) -> io::Result<()> {
    row(&form.name, &form.printed_values(), &form.place().to_string(), out)
}

/// Whether an option could make any difference to a test.
fn applies(option: &str, test: &Test) -> bool {
    let config = test.language.as_ref().map(|language| language.config());
    match option {
        "generate" | "variants" | "accept" => config.is_some_and(|config| config.name.starts_with("prose/")),
        "evaluator-reset" => config.is_some_and(|config| config.extension == "rkt"),
        "in-place" => test.state.kind == Kind::Function,
        _ => true,
    }
}

fn write_defaults(wanted: impl Fn(&str) -> bool, out: &mut dyn WriteColor) -> io::Result<()> {
    for spec in OPTIONS.iter().filter(|spec| wanted(spec.name())) {
        if let Some(default) = spec.default.filter(|default| !default.is_empty()) {
            row(spec.name(), default, "default", out)?;
        }
    }
    Ok(())
}

fn write_test(test: &Test, with_defaults: bool, out: &mut dyn WriteColor) -> io::Result<()> {
    let state = &test.state;
    heading(
        &format!("{}: {}, {}", test.info.id, marks(&test.info.value), counted(test.cases.len(), "case")),
        out,
    )?;
    let origin = state.kind_origin.as_ref().map_or("default".into(), |(place, _)| place.to_string());
    row("kind", state.kind.name(), &origin, out)?;

    let mut forms: Vec<_> = state.forms.values().flatten().chain(&test.scaled_by).collect();
    forms.sort_by_key(|form| {
        OPTIONS.iter().position(|spec| spec.name() == form.name).unwrap_or(OPTIONS.len())
    });
    forms.into_iter().try_for_each(|form| write_form(form, out))?;
    if with_defaults {
        write_defaults(|name| applies(name, test) && !state.forms.contains_key(name), out)?;
    }

    for (role, file) in state.files.iter().filter(|(role, _)| !is_base_role(role)) {
        row("file", role, &file.path.to_string_lossy(), out)?;
    }
    // The cases of a cases.ss all share one input and output.
    for same in test.cases.chunk_by(|a, b| (&a.input, &a.output) == (&b.input, &b.output)) {
        let name = if same.len() == 1 { format!("case {}", same[0].name) } else { "each case".into() };
        for (role, path) in [("input", &same[0].input), ("output", &same[0].output)] {
            path.iter().try_for_each(|path| row(role, &name, &path.to_string_lossy(), out))?;
        }
    }
    writeln!(out)
}
