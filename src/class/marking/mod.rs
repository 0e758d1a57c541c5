//! Marking a class: checking the request, and deciding what has to run.

mod batch;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::str::FromStr;

use super::fingerprint::{Print, Printer};
use super::handins::{self, Handin, Handins};
use super::machine::Machine;
use super::manifest::{self, Listed, Manifest, VERSION};
use super::store::{Access, Store, Writer};
use super::stored::{Head, Origin, Stored};
use super::{Error, Results, Summary, digest, hand, hex};
use crate::files::naming;
use crate::record::{Finding, Findings};
use crate::runner::Runner;
use crate::sandbox::Confinement;
use crate::suite::Plan;

/// The `index`th of `count` equal shares of a class, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which share.
    pub index: usize,
    /// How many there are.
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/3")
    }
}

/// What to mark, and where to put the results.
pub struct Order<'a> {
    /// The tests to run.
    pub plan: &'a Plan,
    /// All of the assignment, if `plan` is a part of it, so that marks for the other parts stay.
    pub whole: Option<&'a Plan>,
    /// The submissions.
    pub handins: &'a Path,
    /// The results folder.
    pub out: &'a Path,
    /// This run's share of the class; none for all of it.
    pub shard: Option<Shard>,
    /// What this run needs to itself.
    pub access: Access,
    /// How the code will be run.
    pub confinement: Confinement,
}

/// A class that is ready to be marked, holding the right to write its results.
pub struct Marking<'a> {
    plan: &'a Plan,
    results: Results,
    handins: Handins,
    writer: Writer,
    /// A print for each test of the plan.
    prints: Vec<Print>,
    /// A hash of the prints and of what shapes the reports.
    setting: String,
    /// This run's students: each one's name, and their place among the handins.
    share: Vec<(String, usize)>,
}

impl<'a> Marking<'a> {
    /// Checks everything that can be checked before anything runs, and records the class in its
    /// results folder. It calls `waiting` if another run is in the way.
    pub fn prepare(order: Order<'a>, waiting: &dyn Fn()) -> Result<Self, Error> {
        let Order { plan, whole, handins, out, shard, access, confinement } = order;
        let all = whole.unwrap_or(plan);
        let assignment = &plan.assignment;
        check_apart(out, handins, plan)?;
        let inner = handins::inner_names(all);
        let handins = Handins::open(handins, &[assignment.root.clone(), out.to_owned()], &inner)?;
        let store = Store::create(out)?;
        let writer = store.writer(&access, waiting)?;

        let private = [handins.path.as_path(), out, &assignment.root];
        let mut printer = Printer::new(all, Machine::new(&private, confinement));
        let all_prints = printer.prints();
        let by_id: HashMap<_, _> = all.tests.iter().map(|test| &test.info.id).zip(&all_prints).collect();
        let changed = || Error::Usage("the assignment changed while it was being read".into());
        let prints =
            plan.tests.iter().map(|test| by_id.get(&test.info.id).copied().cloned().ok_or_else(changed));
        let prints: Vec<_> = prints.collect::<Result<_, _>>()?;
        let machines: Vec<_> =
            plan.tests.iter().zip(&prints).map(|(test, print)| (&test.info.id, &print.machine)).collect();
        let setting = digest(&(machines, printer.presentation()));

        let mut manifest = Manifest {
            version: VERSION,
            assignment: assignment.name.clone(),
            suite: manifest::absolute(&assignment.root),
            handins: manifest::absolute(&handins.path),
            inner_names: inner.into_iter().collect(),
            tests: (all.tests.iter().zip(all_prints))
                .map(|(test, print)| Listed { info: test.info.clone(), print: print.test })
                .collect(),
            students: Vec::new(),
        };
        manifest.inner_names.sort();
        let class_files = store.lock_class_files()?;
        succeed(&mut manifest, plan, &handins, &store)?;
        let results = Results::new(store, manifest)?;
        results.manifest.write(&results.store, &writer)?;
        hand::create(&results.store, &writer)?;
        drop(class_files);

        let places: HashMap<_, _> =
            handins.students.iter().map(|handin| &handin.person.key).zip(0..).collect();
        let people = results.manifest.students.iter().map(|student| &student.person);
        let present = people.filter_map(|person| Some((person.name.clone(), *places.get(&person.key)?)));
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let share = present.skip(index - 1).step_by(count).collect();
        Ok(Self { plan, results, handins, writer, prints, setting, share })
    }

    /// The results folder.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// How many students this run is for.
    pub fn size(&self) -> usize {
        self.share.len()
    }

    /// The students, by their place in this run, for whom something has changed or is unfinished.
    pub fn pending(&self) -> Vec<usize> {
        let is_settled = |index: usize| {
            let (name, handin) = self.student(index);
            let head = Head::read(&self.results.store, name).ok()??;
            let submission = hex(self.handins.read(handin, name).ok()?.digest());
            Some(head.settled == self.settled(name, &submission) && self.results.has_reports(name, &head))
        };
        (0..self.size()).filter(|index| is_settled(*index) != Some(true)).collect()
    }

    /// Marks the `pending` students, calling `done` after each. It stops if results cannot be saved.
    pub fn run(&self, pending: &[usize], runner: &Runner, done: &(dyn Fn() + Sync)) -> Result<(), Error> {
        if pending.is_empty() {
            return Ok(());
        }
        let batch = batch::Class::new(self, pending, runner, done);
        runner.run(&batch).map_err(|fault| io::Error::other(fault.0))?;
        batch.into_failure().map_or(Ok(()), |error| {
            let advice = "what was finished is kept: put this right, and the same command goes on from there";
            Err(io::Error::new(error.kind(), format!("{error}\n{advice}")).into())
        })
    }

    /// Writes `marks.csv` and `index.html`, and sums up this run's students.
    pub fn finish(&self) -> Result<Summary, Error> {
        let mut absent = self.results.manifest.students.iter().filter(|student| !student.present);
        absent.try_for_each(|student| self.results.refresh(student, &self.writer))?;
        let ours: HashSet<_> = self.share.iter().map(|(name, _)| name.as_str()).collect();
        Summary::publish(&self.results, &self.writer, &|name| ours.contains(name), &self.handins.ignored)
    }

    fn student(&self, index: usize) -> (&str, &Handin) {
        let (name, place) = &self.share[index];
        (name, &self.handins.students[*place])
    }

    fn settled(&self, student: &str, submission: &str) -> String {
        digest(&(&self.setting, self.results.view(student), submission))
    }

    fn origin(&self, test: usize, stored: &Stored) -> Origin {
        let Print { test, machine } = self.prints[test].clone();
        Origin { submission: stored.submission.clone(), test, machine }
    }

    /// The results that still hold, so that the runner runs only the rest.
    fn known(&self, student: &str, stored: &Stored) -> Findings {
        let marks = self.results.hand.of(student);
        let finding = |(index, test): (usize, &crate::suite::Test)| {
            let saved =
                stored.results.get(&test.info.id).filter(|saved| saved.origin == self.origin(index, stored));
            let hand = marks.get(&test.info.id).cloned();
            Finding { info: test.info.clone(), result: saved.map(|saved| saved.result.clone()), hand }
        };
        let tests = self.plan.tests.iter().enumerate().map(finding).collect();
        let mut findings = Findings { submission: student.to_owned(), notes: Vec::new(), tests };
        // A test that shares state with earlier ones can run only after they have.
        let mut rerun = HashSet::new();
        for (test, finding) in self.plan.tests.iter().zip(&mut findings.tests).rev() {
            let sequences = test.cases.iter().filter_map(|case| case.sequence.as_ref());
            if finding.result.is_none() || sequences.clone().any(|sequence| rerun.contains(sequence)) {
                finding.result = None;
                rerun.extend(sequences);
            }
        }
        findings
    }
}

/// Makes `manifest` follow on from the stored one, if that is for the same assignment.
fn succeed(manifest: &mut Manifest, plan: &Plan, handins: &Handins, store: &Store) -> Result<(), Error> {
    let earlier = Manifest::read(store)?;
    if let Some(earlier) = earlier.as_ref().filter(|earlier| !earlier.is_same_assignment(manifest)) {
        let (root, suite) = (store.root().display(), &earlier.suite);
        return Err(Error::Usage(format!(
            "{root} holds the results of another assignment, {suite}: give --out a new folder"
        )));
    }
    let earlier = earlier.unwrap_or_default();
    let now = plan.tests.iter().map(|test| &test.info).filter(|info| info.selected);
    let selected: HashSet<_> = now.chain(earlier.selected()).map(|info| info.id.clone()).collect();
    manifest.tests.iter_mut().for_each(|test| test.info.selected = selected.contains(&test.info.id));
    manifest.enrol(handins, earlier.students, store);
    Ok(())
}

/// Refuses results that would be written into the suite or into a submission.
fn check_apart(out: &Path, handins: &Path, plan: &Plan) -> Result<(), Error> {
    let absolute = std::path::absolute(out).map_err(|error| Error::Usage(naming(out, error).to_string()))?;
    let resolve = |up: &Path| Some(up.canonicalize().ok()?.join(absolute.strip_prefix(up).ok()?));
    let real = absolute.ancestors().find_map(resolve).unwrap_or_default();
    let depth_in = |folder: &Path| Some(real.strip_prefix(folder.canonicalize().ok()?).ok()?.iter().count());
    let root = &plan.assignment.root;
    let parts = ["provided", "solution", "variants", "answers", "languages"].map(|name| root.join(name));
    let place = if parts.iter().chain([&plan.assignment.hierarchy]).any(|part| depth_in(part).is_some()) {
        "the assignment's own files"
    } else if depth_in(handins).is_some_and(|depth| depth != 1)
        && depth_in(root).is_none_or(|_| handins.canonicalize().ok() == root.canonicalize().ok())
    {
        "the submissions"
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!("{} is among {place}: give --out a folder elsewhere", out.display())))
}
