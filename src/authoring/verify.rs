//! The regression check of a suite against its solution and variants.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::expectation::Expectation;
use super::remark::{Level, Remark, counted, why};
use super::trial::{self, Step};
use super::{Error, answers};
use crate::files::{self, File};
use crate::mark;
use crate::options::Kind;
use crate::record::{Findings, Record, Status, TestResult};
use crate::runner::Runner;
use crate::submission::Submission;
use crate::suite::Plan;

/// A correct solution may well be this many times slower than the reference.
const LEAST_MARGIN: f64 = 3.0;
/// The timeout that is suggested, as a multiple of the solution's time, and its least value.
const GOOD_MARGIN: f64 = 10.0;
const LEAST_TIMEOUT: f64 = 2.0;
/// A timeout is needlessly long when it is more than this many times the suggested one.
const MOST_SLACK: f64 = 5.0;

/// How many submissions come before the variants.
const FIXED: usize = 4;

/// A check that is ready to run.
pub struct Verification {
    /// The solution twice, its files emptied, no files at all, and then each variant.
    submissions: Vec<Submission>,
    variants: Vec<(String, Expectation)>,
}

impl Verification {
    /// Reads the solution and the variants.
    pub fn read(plan: &Plan) -> Result<Self, Error> {
        let solution = trial::solution(plan)?;
        let emptied = solution.tree.files.keys().map(|path| (path.clone(), File::new(""))).collect();
        let nothing = Submission { name: "empty".into(), ..Submission::default() };
        let blank =
            Submission { tree: Arc::new(emptied), wrapper: solution.wrapper.clone(), ..nothing.clone() };
        let mut submissions = vec![solution.clone(), solution, blank, nothing];

        let dir = plan.assignment.root.join("variants");
        let mut names = Vec::new();
        if dir.is_dir() {
            for entry in dir.read_dir().map_err(|error| files::naming(&dir, error))? {
                names.push(entry?.file_name());
            }
        }
        names.retain(|name| !files::is_litter(&name.to_string_lossy()) && dir.join(name).is_dir());
        alphanumeric_sort::sort_os_str_slice(&mut names);
        let (mut variants, mut problems) = (Vec::new(), Vec::new());
        for name in names {
            let dir = dir.join(&name);
            variants
                .push((format!("variants/{}", name.display()), Expectation::read(&dir, plan, &mut problems)));
            submissions.push(trial::open(&dir)?);
        }
        if problems.is_empty() { Ok(Self { submissions, variants }) } else { Err(Error::Suite(problems)) }
    }

    /// How many submissions it marks.
    pub fn size(&self) -> usize {
        self.submissions.len()
    }

    /// Runs it.
    pub fn run(&self, runner: &Runner, step: Step) -> Result<Vec<Remark>, Error> {
        let plan = runner.plan;
        let mut found = trial::run(runner, &plan.tests, &self.submissions, step)?;
        let of_variants = found.split_off(FIXED);
        let (first, second, empty) = (&found[0], &found[1], &found[2..]);

        let mut remarks = solution(plan, first);
        remarks.push(repeat(plan, first, second));
        let unused = answers::unused(plan).into_iter().map(|path| path.display().to_string());
        remarks.extend(listed(
            Level::Difference,
            "answers/ is stale: no test uses these; run `runtests answers`",
            unused,
        ));
        for ((name, expectation), findings) in self.variants.iter().zip(of_variants) {
            remarks.push(variant(name, expectation, &Record::new(findings)));
        }
        remarks.extend(free_marks(plan, empty));
        remarks.extend(timeouts(plan, first));
        Ok(remarks)
    }
}

/// A remark over a list, unless the list is empty.
fn listed(level: Level, text: &str, lines: impl Iterator<Item = String>) -> Option<Remark> {
    let lines: Vec<_> = lines.collect();
    (!lines.is_empty()).then(|| Remark::new(level, text).with(lines.join("\n")))
}

fn marks(record: &Record) -> String {
    format!("{}/{}", mark::show(&record.earned), mark::show(&record.possible))
}

fn solution(plan: &Plan, findings: &Findings) -> Vec<Remark> {
    let (mut remarks, mut manual) = (Vec::new(), 0);
    for (test, result) in trial::results(&plan.tests, findings) {
        let id = &test.info.id;
        let worst = trial::cases(test, result).find(|(_, case)| case.status != Status::Passed);
        let has_answer = worst.is_some_and(|(case, _)| case.answer.is_some() && case.output.is_some());
        let differs = worst.is_some_and(|(_, case)| case.expected.is_some());
        let (level, text) = match result.status {
            Status::Passed => continue,
            _ if test.state.kind == Kind::Manual => {
                manual += 1;
                continue;
            }
            Status::Error => (Level::Error, format!("{id} could not be marked")),
            Status::Deferred => (
                Level::Difference,
                format!("{id} is deferred: run `runtests answers`, or make it (manual RUBRIC)"),
            ),
            _ if has_answer && differs => (
                Level::Difference,
                format!("the solution fails {id}: if its answer is stale, run `runtests answers`"),
            ),
            _ => (Level::Difference, format!("the solution fails {id}")),
        };
        let worst =
            result.cases.iter().find(|case| case.status == result.status).or(worst.map(|(_, case)| case));
        remarks.push(Remark::new(level, text).with(worst.map_or_else(|| result.message.clone(), why)));
    }
    let level = remarks.iter().map(|remark| remark.level.min(Level::Difference)).max().unwrap_or(Level::Fine);
    let mut text = format!("solution earns {}", marks(&Record::new(findings.clone())));
    if manual > 0 {
        text += &format!(", with {} left for a person", counted(manual, "manual test"));
    }
    remarks.push(Remark::new(level, text));
    remarks
}

fn repeat(plan: &Plan, first: &Findings, second: &Findings) -> Remark {
    let outcome = |result: &TestResult| -> Vec<_> {
        result
            .cases
            .iter()
            .map(|case| (case.status, case.exact_percent.clone(), case.stdout_digest.clone()))
            .collect()
    };
    let pairs = trial::results(&plan.tests, first).zip(trial::results(&plan.tests, second));
    let differing = pairs.filter(|((_, a), (_, b))| outcome(a) != outcome(b)).map(|((test, a), (_, b))| {
        let [once, then] = [a, b].map(|result| mark::show(&result.percent));
        match a.percent == b.percent {
            true => format!("{}: its cases came out differently", test.info.id),
            false => format!("{}: {once}% and then {then}%", test.info.id),
        }
    });
    listed(Level::Difference, "a repeated run of the solution differs, so these tests are flaky", differing)
        .unwrap_or_else(|| Remark::new(Level::Fine, "a repeated run agrees"))
}

fn variant(name: &str, expectation: &Expectation, record: &Record) -> Remark {
    let errors = record.tests.iter().filter(|test| test.status == Status::Error);
    let errors = errors.map(|test| format!("{}: {}", test.id, test.message));
    let earns = format!("{name} earns {}", marks(record));
    let differences = expectation.differences(record).into_iter();
    listed(Level::Error, &format!("{name} could not be marked"), errors)
        .or_else(|| {
            listed(Level::Difference, &format!("{earns}, which is not what its expect.ss says"), differences)
        })
        .unwrap_or_else(|| Remark::new(Level::Fine, format!("{earns}, as expected")))
}

fn free_marks(plan: &Plan, empty: &[Findings]) -> Option<Remark> {
    let passes = |index: usize| {
        let mut results = empty.iter().filter_map(|findings| findings.tests[index].result.as_ref());
        results.any(|result| result.status == Status::Passed)
    };
    let free = plan.tests.iter().enumerate().filter(|(index, _)| passes(*index));
    listed(
        Level::Warning,
        "an empty submission passes these tests",
        free.map(|(_, test)| test.info.id.clone()),
    )
}

/// At most one warning for each place that sets a timeout, about the slowest case under it.
fn timeouts(plan: &Plan, findings: &Findings) -> Vec<Remark> {
    let mut slowest = BTreeMap::new();
    for (test, result) in
        trial::results(&plan.tests, findings).filter(|(test, _)| test.state.kind != Kind::Manual)
    {
        let written =
            test.state.form("timeout").map_or("the default".into(), |form| form.place().to_string());
        for (case, result) in trial::cases(test, result).filter(|(_, result)| result.status != Status::Error)
        {
            let origin =
                if case.timeout.is_some() { format!("a case of {}", test.info.id) } else { written.clone() };
            let limit = case.timeout.unwrap_or(test.state.settings.timeout);
            let this = (result.seconds, &test.info.id);
            let known = slowest.entry((origin, limit.to_bits())).or_insert(this);
            if this.0 > known.0 {
                *known = this;
            }
        }
    }
    let warn = |((origin, limit), (seconds, id)): ((String, u64), (f64, &String))| {
        let (limit, good) = (f64::from_bits(limit), (seconds * GOOD_MARGIN).ceil().max(LEAST_TIMEOUT));
        let (fault, cost) = match () {
            () if seconds * LEAST_MARGIN > limit => ("too near", "slower correct code would fail"),
            () if limit > good * MOST_SLACK => ("far above", "each endless loop wastes that long"),
            () => return None,
        };
        let text =
            format!("the timeout of {limit} s ({origin}) is {fault} the solution's {seconds:.2} s on {id}");
        Some(Remark::new(Level::Warning, text).with(format!("{cost}; try (timeout {good})")))
    };
    slowest.into_iter().filter_map(warn).collect()
}
