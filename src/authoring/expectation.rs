//! A variant's `expect.ss`, and whether a record meets it.

use std::collections::HashSet;
use std::path::Path;

use crate::mark::{self, Exact};
use crate::options::Form;
use crate::record::{Record, Status};
use crate::sexp::Problem;
use crate::suite::{self, Plan};

const HELP: &str = "expect.ss holds (total N), (fails ID...) or both";

/// What a variant must earn.
#[derive(Default)]
pub struct Expectation {
    total: Option<Exact>,
    /// A total accounts for the tests that `fails` leaves out. Without one, they must pass.
    has_total: bool,
    fails: Option<Vec<String>>,
}

impl Expectation {
    /// Reads the `expect.ss` of the variant in `dir`, adding what is wrong to `problems`.
    pub fn read(dir: &Path, plan: &Plan, problems: &mut Vec<Problem>) -> Self {
        let mut expectation = Self::default();
        let missing = || Problem::at(dir, "this variant has no expect.ss").help(HELP);
        match suite::scheme_file(dir, "expect").and_then(|path| path.ok_or_else(missing)) {
            Err(problem) => problems.push(problem),
            Ok(path) => match Form::read_all(&path, problems) {
                Some(forms) if forms.is_empty() => {
                    problems.push(Problem::at(path, "nothing is expected").help(HELP))
                }
                forms => problems
                    .extend(forms.iter().flatten().filter_map(|form| expectation.apply(form, plan).err())),
            },
        }
        expectation
    }

    fn apply(&mut self, form: &Form, plan: &Plan) -> Result<(), Problem> {
        match form.name.as_str() {
            // A part of the assignment cannot be held to the total of the whole.
            "total" => self.total = Some(form.marks()?).filter(|_| plan.whole),
            "fails" => {
                let fails = self.fails.get_or_insert_default();
                for value in &form.values {
                    let id = value.plain_text()?.trim_end_matches('/');
                    match suite::find_id(plan, id) {
                        Err(help) if plan.whole => {
                            return Err(Problem {
                                help,
                                ..value.problem(format!("there is no test or directory `{id}`"))
                            });
                        }
                        _ => fails.push(id.into()),
                    }
                }
            }
            name => {
                let problem = form.name_problem(format!("unknown expectation `{name}`"));
                return Err(problem.help(HELP).suggest(name, ["total", "fails"]));
            }
        }
        self.has_total |= form.name == "total";
        Ok(())
    }

    /// Each way in which `record` differs.
    pub fn differences(&self, record: &Record) -> Vec<String> {
        let mut found = Vec::new();
        // People copy the total from a report, which rounds it.
        let shown = mark::show(&record.earned).to_string();
        if let Some(total) = &self.total
            && *total != record.earned
            && mark::parse(&shown).as_ref() != Some(total)
        {
            found.push(format!("expected a total of {}, but it earns {shown}", mark::show(total)));
        }
        let Some(fails) = &self.fails else { return found };
        let lost = |status| matches!(status, Status::Failed | Status::Partial | Status::Skipped);
        let (mut run, mut failed) = (HashSet::new(), HashSet::new());
        for test in &record.tests {
            run.extend(suite::lineage(&test.id));
            failed.extend(suite::lineage(&test.id).filter(|_| lost(test.status)));
        }
        let passing = fails.iter().filter(|id| run.contains(id.as_str()) && !failed.contains(id.as_str()));
        found.extend(passing.map(|id| format!("{id} should fail, but loses no marks")));
        if !self.has_total {
            let listed: HashSet<_> = fails.iter().map(String::as_str).collect();
            let others = (record.tests.iter())
                .filter(|test| matches!(test.status, Status::Failed | Status::Partial))
                .filter(|test| !suite::lineage(&test.id).any(|id| listed.contains(id)));
            found
                .extend(others.map(|test| format!("{} fails, but is not listed: {}", test.id, test.message)));
        }
        found
    }
}
