//! Program tests and staff mains, and running whatever was built.

use std::path::Path;
use std::sync::Arc;

use super::compiler::{Compiler, Goal};
use super::project::{Project, Source};
use super::workshop::{Workshop, is_rejection};
use super::{Compiled, memcheck};
use crate::files::{File, Tree};
use crate::judge;
use crate::language::{Run, Stop, cache, staff_main, token};
use crate::record::{CaseResult, Reason, Status};
use crate::sandbox::{Area, Ending, Job, Limit, Outcome, Start};
use crate::submission::Submission;

const PROGRAM: &str = "program";

/// A kit that holds an executable.
pub(super) type Program = Arc<Tree>;

pub(super) fn program(file: File) -> Program {
    Arc::new(Tree::from_iter([(PROGRAM, File { executable: true, ..file })]))
}

impl<C: Compiler> Compiled<C> {
    /// A workshop that has at least one file to build.
    pub(super) fn workshop<'r, 'a>(&self, run: &'r mut Run<'a>) -> Result<Workshop<'r, 'a>, Stop> {
        let (shared, settings) = (run.shared, run.settings());
        let mut shop = Workshop::new(run, self.about())?;
        for name in &settings.needs {
            shared.get((shop.setup(), "needs", name), || self.check_need(&mut shop, name))?;
        }
        if shop.project.listed().next().is_none() {
            return Err(Stop::new(
                Reason::MissingFile,
                format!("no .{} file was handed in", self.config.extension),
            ));
        }
        Ok(shop)
    }

    fn check_need(&self, shop: &mut Workshop, name: &str) -> Result<(), Stop> {
        self.compiler.check_need(shop, name).map_err(|stop| {
            let why = stop.0.message.split_once('\n').map_or("", |(_, errors)| errors);
            let message = format!("the test needs {name}, which cannot be used here\n{why}");
            if is_rejection(&stop) { Stop::new(Reason::Suite, message) } else { stop }
        })
    }

    pub(super) fn run_program(&self, run: &mut Run) -> Result<CaseResult, Stop> {
        let mut shop = self.workshop(run)?;
        let program = shop.once(PROGRAM, |shop| {
            let built = self.compiler.build(shop, &Goal::Program);
            built.map(program).map_err(|stop| shop.blame(&self.compiler, stop))
        })?;
        self.execute(&mut shop, program, None, |run, job, outcome| run.judge_program(job, outcome))
    }

    pub(super) fn run_staff_main(&self, run: &mut Run) -> Result<CaseResult, Stop> {
        let name = self.about().staff_main();
        let lost = || Stop::new(Reason::Suite, format!("this test has no {name}"));
        let main = File::read(&run.state.files.get(&name).ok_or_else(lost)?.path)?;
        let mut shop = self.workshop(run)?;
        let program = shop.once(&main.bytes, |shop| self.build_staff_main(shop, &main))?;
        self.execute(&mut shop, program, Some(token()?.into()), |run, job, outcome| {
            staff_main::judge(run, job, outcome, outcome.result == job.request)
        })
    }

    fn build_staff_main(&self, shop: &mut Workshop, main: &File) -> Result<Program, Stop> {
        let whole = shop.project.clone();
        let path = whole.files[0].dir().join(self.about().staff_main());
        let is_named = shop.run.settings().loadcode.iter().any(|name| Path::new(name) == path);
        let others: Vec<_> =
            whole.listed().map(|(_, source)| &source.path).filter(|other| **other != path).collect();
        let path = if is_named || others.is_empty() {
            path.with_file_name(format!("staff_main.{}", self.config.extension))
        } else {
            // What a glob has matched under this name is the student's copy of a test, and gives way.
            if others.len() < whole.listed().count() {
                let paths: Vec<_> = others.into_iter().chain(&whole.others).cloned().collect();
                let smaller = || Arc::new(Project::new(self.about(), &paths, Tree::clone(&whole.tree)));
                shop.project = shop.once((), |_| smaller());
            }
            path
        };
        let main = Source::new(path, &main.bytes, true, self.about().grammar);
        self.compiler.build(shop, &Goal::StaffMain(&main)).map(program).map_err(|stop| {
            let stop = shop.blame(&self.compiler, stop);
            let errors = &stop.0.message;
            if !is_rejection(&stop)
                || !(self.compiler.is_broken(shop, &main, errors)
                    || self.fails_with_solution(shop, &main, errors))
            {
                return stop;
            }
            Stop::new(
                Reason::Suite,
                format!("the suite's {} is broken: {}", main.path.display(), stop.0.message),
            )
        })
    }

    /// Whether the reference solution draws the same first error from the staff's file. A file that
    /// uses the student's declarations cannot be tried by itself.
    fn fails_with_solution(&self, shop: &mut Workshop, main: &Source, errors: &str) -> bool {
        let place = format!("{}:", main.path.display());
        let first = |errors: &str| {
            errors
                .lines()
                .find(|line| line.contains("error"))
                .filter(|line| line.contains(&place))
                .map(String::from)
        };
        let Some(error) = first(errors) else { return false };
        let (shared, state) = (shop.run.shared, shop.run.state);
        let solution = shared.get(("solution", &state.dir), || {
            let solution = Submission::open(&state.assignment.root.join("solution"), &[]).ok()?;
            let sources = solution.sources(&state.settings.loadcode, &state.assignment.provided).ok()?;
            let mut tree = Tree::clone(&sources.tree);
            state.settings.files.iter().for_each(|files| tree.overlay(files));
            Some(Arc::new(Project::new(self.about(), &sources.paths, tree)))
        });
        // The solution cannot vouch for itself.
        let texts =
            |project: &Project| project.listed().map(|(_, file)| file.bytes.clone()).collect::<Vec<_>>();
        let is_other =
            |solution: &Arc<Project>| !solution.files.is_empty() && texts(solution) != texts(&shop.project);
        let Some(solution) = solution.filter(is_other) else { return false };
        let theirs = shared.get(("solution's error", &state.dir), || {
            let own = std::mem::replace(&mut shop.project, solution);
            let built = self.compiler.build(shop, &Goal::StaffMain(main));
            shop.project = own;
            first(&built.err()?.0.message)
        });
        theirs == Some(error)
    }

    /// Runs one case of `program`, which has the channels if there is a `request`.
    pub(super) fn execute(
        &self,
        shop: &mut Workshop,
        program: Program,
        request: Option<Vec<u8>>,
        verdict: impl FnOnce(&mut Run, &Job, &Outcome) -> Result<CaseResult, Stop>,
    ) -> Result<CaseResult, Stop> {
        let mut command = vec![Area::Kit.path(PROGRAM)];
        command.extend(shop.run.settings().args.iter().flatten().cloned());
        let mut job = shop.run.case_job(Start::Exec(command), Some(&shop.toolchain))?;
        job.layers.push((Area::Kit, program));
        job.channels = request.is_some();
        job.request = request.unwrap_or_default();
        // The same as for the build, so that both can use one cell.
        cache::expose(&mut job);
        self.compiler.prepare(&mut job);

        let (mut outcome, report) = memcheck::execute(shop.run, &mut job)?;
        if self.was_refused_memory(&outcome, shop.run.settings().exit_code) {
            outcome.ending = Ending::Overran(Limit::Memory);
        }
        let result = match report {
            Some(report) => shop.run.with_output(report, &job, &outcome),
            None => verdict(shop.run, &job, &outcome)?,
        };
        if result.status == Status::Failed && shop.run.settings().memcheck.is_some() {
            self.check_memcheck(shop)?;
        }
        Ok(result)
    }

    /// An allocation too large ever to become resident ends a program without passing the limit.
    fn was_refused_memory(&self, outcome: &Outcome, exit_code: Option<i32>) -> bool {
        let failed = match outcome.ending {
            Ending::Exited(code) => code != 0 && exit_code.is_some_and(|wanted| wanted != code),
            Ending::Signalled(_) => true,
            _ => false,
        };
        let printed = |phrase: &&str| memchr::memmem::find(&outcome.stderr, phrase.as_bytes()).is_some();
        failed && self.about().out_of_memory.iter().any(printed)
    }

    /// A checker that fails even the empty program is no reason for a student to lose marks.
    fn check_memcheck(&self, shop: &mut Workshop) -> Result<(), Stop> {
        let empty = program(shop.empty_program(&self.compiler, &[])?);
        let shared = shop.run.shared;
        shared.get(shop.setup(), || {
            let mut job =
                shop.run.bare_job(Start::Exec(vec![Area::Kit.path(PROGRAM)]), Some(&shop.toolchain));
            job.layers.push((Area::Kit, empty));
            let (outcome, report) = memcheck::execute(shop.run, &mut job)?;
            let Some(failure) = report.or_else(|| judge::ending(&outcome, Some(0))) else { return Ok(()) };
            let printed = judge::excerpt(&outcome.stderr);
            let message = format!("the memory checker does not work here\n{}\n{printed}", failure.message);
            Err(Stop::new(Reason::System, message.trim_end()))
        })
    }
}
