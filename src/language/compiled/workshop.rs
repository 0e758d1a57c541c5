//! Running a compiler, once for each distinct thing that a submission needs built.

use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use super::compiler::{Compiler, Description, Goal};
use super::project::{Project, has_extension};
use crate::files::{File, Tree};
use crate::language::cache::{self, Prebuilt, Recipe};
use crate::language::{Run, Stop, Toolchain};
use crate::record::Reason;
use crate::sandbox::{Area, Job, Start};

/// How [`Run::build`] starts the message for code that the compiler turned down.
const REJECTED: &str = "the code does not compile";

/// What a language builds with.
pub struct Workshop<'r, 'a> {
    /// The case that is waiting for the build.
    pub run: &'r mut Run<'a>,
    /// The compiler.
    pub toolchain: Arc<Toolchain>,
    /// The files to build.
    pub project: Arc<Project>,
    /// The test's `flags`.
    pub flags: &'a [String],
    about: &'static Description,
}

/// The path of a file in the kit, as seen from the working directory.
pub fn kit(file: &str) -> String {
    format!("../kit/{file}")
}

/// Whether the compiler finished and turned the code down, so that another attempt may do better.
pub fn is_rejection(stop: &Stop) -> bool {
    stop.0.reason == Some(Reason::CompileError) && stop.0.message.starts_with(REJECTED)
}

impl<'r, 'a> Workshop<'r, 'a> {
    /// A workshop with the files under test.
    pub(super) fn new(run: &'r mut Run<'a>, about: &'static Description) -> Result<Self, Stop> {
        let toolchain = run.toolchain(&about.tool)?;
        let (sources, settings) = (run.sources()?, run.settings());
        // Tests whose `files` are only data share a build.
        let is_input =
            |path| has_extension(path, about.extensions) || has_extension(path, about.other_inputs);
        let inputs: Vec<_> =
            settings.files.iter().filter(|tree| tree.files.keys().any(|path| is_input(path))).collect();
        let addresses: Vec<_> = inputs.iter().map(|tree| Arc::as_ptr(tree).addr()).collect();
        let project = run.attempt.memo.get((about.names, &settings.loadcode, addresses), || {
            let mut tree = Tree::clone(&sources.tree);
            inputs.iter().for_each(|files| tree.overlay(files));
            Arc::new(Project::new(about, &sources.paths, tree))
        });
        Ok(Self { run, toolchain, project, flags: &settings.flags, about })
    }

    /// The test's variables that a toolchain might read. Tests that differ in others share a build.
    fn env(&self) -> impl Iterator<Item = (&'a String, &'a String)> + use<'a> {
        self.run.settings().env.iter().filter(|(name, _)| {
            ["PATH", "FLAGS", "ROOT", "HOME"].iter().any(|end| name.ends_with(end))
                || ["GO", "CGO", "GHC", "GCC", "RUST", "CARGO"].iter().any(|start| name.starts_with(start))
        })
    }

    /// All that a build takes from the test, but for its files.
    pub(super) fn setup(&self) -> impl Hash + use<'a> {
        let settings = self.run.settings();
        let limits = (&settings.expose, settings.build_timeout.to_bits());
        (
            self.about.names,
            &settings.toolchain,
            self.flags,
            settings.memcheck,
            limits,
            self.env().collect::<Vec<_>>(),
        )
    }

    /// Makes something once for this submission, these settings and this `key`.
    pub fn once<T: Clone + Send + Sync + 'static>(
        &mut self,
        key: impl Hash,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        // The memo holds each project, so no other can come to have its address.
        let key = (Arc::as_ptr(&self.project).addr(), self.setup(), key);
        let attempt = self.run.attempt;
        attempt.memo.get(key, || (self.project.clone(), make(self))).1
    }

    /// Builds our own sources with the toolchain, or finds them in the cache.
    pub fn prebuilt(
        &mut self,
        name: &str,
        sources: &[(&str, &str)],
        commands: Vec<Vec<String>>,
    ) -> Result<Prebuilt, Stop> {
        let sources = sources.iter().map(|(name, text)| (*name, File::new(text))).collect();
        Recipe { name, toolchain: &self.toolchain, sources, env: Vec::new(), commands }.get(self.run)
    }

    /// The compiler and then `arguments`.
    pub fn command(&self, arguments: &[&str]) -> Vec<String> {
        std::iter::once(self.toolchain.command())
            .chain(arguments.iter().map(|word| word.to_string()))
            .collect()
    }

    /// A build job in the project's directory, with `changed` laid over it and `kit` beside it.
    pub fn job(&self, command: Vec<String>, changed: Tree, kit: Tree) -> Job {
        let mut job = self.run.bare_job(Start::Exec(command), Some(&self.toolchain));
        job.env = self.env().map(|(name, value)| (name.clone(), value.clone())).collect();
        job.layers.push((Area::Work, self.project.tree.clone()));
        job.layers.extend([(Area::Work, Arc::new(changed)), (Area::Kit, Arc::new(kit))]);
        cache::expose(&mut job);
        job
    }

    /// Runs a job that writes the file `product` in the kit, and brings that back.
    pub fn make(&mut self, mut job: Job, product: &str) -> Result<File, Stop> {
        job.collect.push((Area::Kit, product.into()));
        let mut outcome = self.run.build(&job).map_err(|mut stop| {
            stop.0.message = stop.0.message.replace(&kit(""), "");
            stop
        })?;
        let nothing = || Stop::new(Reason::CompileError, "the compiler made no program from the code");
        outcome.files.files.remove(&PathBuf::from(product)).ok_or_else(nothing)
    }

    /// A workshop that holds only this file and what staff provide.
    pub fn without_student(&mut self, name: &str, file: File) -> Workshop<'_, 'a> {
        let mut tree = Tree::clone(&self.run.state.assignment.provided);
        self.run.settings().files.iter().for_each(|files| tree.overlay(files));
        tree.insert(name, file);
        let project = Arc::new(Project::new(self.about, &[name.into()], tree));
        Workshop {
            run: self.run,
            toolchain: self.toolchain.clone(),
            project,
            flags: self.flags,
            about: self.about,
        }
    }

    /// Builds the language's empty program with `flags`, once for all submissions.
    pub(super) fn empty_program(
        &mut self,
        compiler: &impl Compiler,
        flags: &'a [String],
    ) -> Result<File, Stop> {
        let (shared, about) = (self.run.shared, self.about);
        let files: Vec<_> = self.run.settings().files.iter().map(|tree| Arc::as_ptr(tree).addr()).collect();
        shared.get((self.setup(), flags, (!flags.is_empty()).then_some(files)), || {
            let name = format!("runtests_empty.{}", about.extensions[0]);
            let mut shop = self.without_student(&name, File::new(about.empty_program));
            shop.flags = flags;
            compiler.build(&mut shop, &Goal::Program)
        })
    }

    /// A failed build's result: ours instead, if not even an empty program can be built.
    pub(super) fn blame(&mut self, compiler: &impl Compiler, stop: Stop) -> Stop {
        // Flags that name one of the student's files cannot be tried without it.
        let names_a_file =
            |flag: &String| !flag.starts_with('-') && flag.contains('.') && !flag.contains('=');
        let flags = if self.flags.iter().any(names_a_file) { &[] } else { self.flags };
        if stop.0.reason != Some(Reason::CompileError) {
            return stop;
        }
        let Err(failure) = self.empty_program(compiler, flags) else { return stop };
        let (reason, what) = match self.empty_program(compiler, &[]) {
            Ok(_) => (Reason::Suite, "with the suite's flags"),
            Err(_) => (Reason::System, "here"),
        };
        let detail = failure.0.message.trim_start_matches(REJECTED).trim();
        let compiler = self.toolchain.command();
        Stop::new(reason, format!("{compiler} cannot build even an empty program {what}\n{detail}"))
    }
}
