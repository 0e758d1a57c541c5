//! The warm compiler, which serves every submission and is given sources only as data.

use std::sync::Arc;

use super::jdk::{Jdk, Libraries};
use super::source::Source;
use crate::judge;
use crate::language::{Run, Stop};
use crate::record::Reason;
use crate::sandbox::{Ending, Outcome, Server, Start};
use crate::value::{Value, wire};

/// The usual way to join strings links a method handle at each `+`, which is slow in a new JVM.
pub const INLINE_CONCATENATION: &str = "-XDstringConcat=inline";

const MAX_REPORTED: usize = 20;
const MAX_LINE: usize = 1000;

/// A file to compile.
#[derive(Debug)]
pub struct Input {
    /// The file.
    pub source: Source,
    /// Whether it is compiled even if nothing uses it.
    pub is_root: bool,
    /// If not, the classes whose use brings it in.
    pub offers: Vec<String>,
}

impl Input {
    /// A file that must be compiled.
    pub fn root(source: Source) -> Self {
        Self { source, is_root: true, offers: Vec::new() }
    }
}

/// A class file.
#[derive(Clone, Debug)]
pub struct Product {
    /// Which input it came from.
    pub input: usize,
    /// Its binary name, with dots.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Product {
    /// Its path below a class path's entry.
    pub fn path(&self) -> String {
        format!("{}.class", self.name.replace('.', "/"))
    }
}

/// One thing that the compiler said.
#[derive(Debug)]
pub struct Diagnostic {
    /// Which input it is about.
    pub input: Option<usize>,
    offset: Option<usize>,
    is_error: bool,
    message: String,
}

/// Compiles `inputs`. The inner error is code that does not compile.
pub fn compile(
    run: &mut Run,
    inputs: &[Input],
    flags: &[String],
) -> Result<Result<Vec<Product>, Vec<Diagnostic>>, Stop> {
    ask(run, "compile", inputs, flags)
}

/// The syntax errors of `inputs`.
pub fn parse(run: &mut Run, inputs: &[Input]) -> Result<Vec<Diagnostic>, Stop> {
    let mut found = ask(run, "parse", inputs, &run.settings().flags)?.err().unwrap_or_default();
    found.retain(|diagnostic| diagnostic.is_error);
    Ok(found)
}

/// Diagnostics as javac prints them, but with each file's lines as they were written.
pub fn report(diagnostics: &[Diagnostic], inputs: &[Input]) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|diagnostic| diagnostic.is_error);
    // Warnings matter only under -Werror.
    let relevant = errors.iter().all(|error| error.message.contains("-Werror"));
    let shown = warnings.into_iter().filter(|_| relevant).chain(errors).take(MAX_REPORTED);
    let show = |diagnostic: &Diagnostic| {
        let kind = if diagnostic.is_error { "error" } else { "warning" };
        let source = diagnostic.input.and_then(|index| inputs.get(index)).map(|input| &input.source);
        let Some((source, offset)) = source.zip(diagnostic.offset) else {
            return format!("{kind}: {}", diagnostic.message);
        };
        let (number, quoted) = source.locate(offset);
        let (headline, details) = diagnostic.message.split_once('\n').unwrap_or((&diagnostic.message, ""));
        let quoted = judge::clip(&quoted, MAX_LINE);
        format!("{}:{number}: {kind}: {headline}\n{quoted}\n{details}", source.path.display())
            .trim_end()
            .into()
    };
    judge::excerpt(shown.map(show).collect::<Vec<_>>().join("\n").as_bytes())
}

fn request(action: &str, inputs: &[Input], flags: &[String], classpath: &[String]) -> Vec<u8> {
    // Last, so that no flag can have the compiler run an annotation processor.
    let flags = [flags, &[INLINE_CONCATENATION.into(), "-proc:none".into()]].concat();
    let mut values =
        vec![action.into(), flags.into(), classpath.to_vec().into(), Value::Int(inputs.len() as i64)];
    for Input { source, is_root, offers } in inputs {
        let name = source.path.to_string_lossy().into_owned();
        values.extend([name.into(), source.edited().into(), (*is_root).into(), offers.clone().into()]);
    }
    wire::encode(&values)
}

fn server(run: &mut Run, libraries: &Libraries) -> Result<Arc<Server>, Stop> {
    #[derive(Clone)]
    struct Warm(Arc<Server>);

    let jdk = Jdk::of(run)?;
    let Warm(server) = run.shared.get((run.bare_key(), &run.settings().classpath), || {
        let sample = Source::new("Sample.java".as_ref(), include_str!("driver/Sample.java"), true);
        let archive = jdk.archive(run, request("compile", &[Input::root(sample)], &[], &[]));
        let mut flags =
            ["-XX:TieredStopAtLevel=1", "-Xss16m", "-Xms32m", "-Xmx1g"].map(String::from).to_vec();
        flags.extend(
            archive.iter().map(|archive| format!("-XX:SharedArchiveFile={}", archive.path("javac.jsa"))),
        );
        let mut job = jdk.job(run, flags, vec!["compiler".into()], libraries);
        archive.inspect(|archive| archive.attach(&mut job));
        job.lasting = true;
        Warm(Arc::new(Server(job)))
    });
    Ok(server)
}

fn ask(
    run: &mut Run,
    action: &str,
    inputs: &[Input],
    flags: &[String],
) -> Result<Result<Vec<Product>, Vec<Diagnostic>>, Stop> {
    let libraries = Libraries::of(run)?;
    let server = server(run, &libraries)?;
    let mut job = run.bare_job(Start::Ask(server.clone()), None);
    job.request = request(action, inputs, flags, &libraries.path);
    let mut attempt = || {
        run.start_runtime(&server, "The Java compiler")?;
        run.execute(&job)
    };
    let mut outcome = attempt()?;
    if matches!(outcome.ending, Ending::Exited(_) | Ending::Signalled(_)) {
        // No source can end the compiler, so something else did.
        outcome = attempt()?;
    }
    if let (Ending::Overran(_), Some(failure)) = (&outcome.ending, judge::ending(&outcome, None)) {
        return Err(Stop::new(Reason::CompileError, format!("the build was stopped: {}", failure.message)));
    }
    let reply = wire::decode(&outcome.result).unwrap_or_default();
    let [Value::String(tag), body] = &reply[..] else { return Err(broken(&outcome)) };
    let rows = body.items().unwrap_or_default().iter().map(|row| row.items().unwrap_or_default());
    let said = body.as_str().unwrap_or_default();
    let answer = match tag.as_str() {
        "classes" => rows.map(product).collect::<Option<_>>().map(Ok),
        "errors" => rows.map(diagnostic).collect::<Option<_>>().map(Err),
        "flags" => return Err(Stop::new(Reason::Suite, format!("javac refuses the test's `flags`: {said}"))),
        _ => {
            run.cells.stop(&server);
            return Err(Stop::new(
                Reason::CompileError,
                format!("the code is too much for the compiler: {said}"),
            ));
        }
    };
    answer.ok_or_else(|| broken(&outcome))
}

fn broken(outcome: &Outcome) -> Stop {
    Stop::new(Reason::System, format!("the Java compiler failed\n{}", judge::excerpt(&outcome.stderr)))
}

fn product(row: &[Value]) -> Option<Product> {
    let [Value::Int(input), Value::String(name), Value::String(bytes)] = row else { return None };
    let bytes = bytes.chars().map(|letter| u8::try_from(letter).ok()).collect::<Option<_>>()?;
    Some(Product { input: usize::try_from(*input).unwrap_or(usize::MAX), name: name.clone(), bytes })
}

fn diagnostic(row: &[Value]) -> Option<Diagnostic> {
    let [Value::Int(input), Value::Int(offset), Value::String(kind), Value::String(message)] = row else {
        return None;
    };
    let [input, offset] = [input, offset].map(|number| usize::try_from(*number).ok());
    Some(Diagnostic { input, offset, is_error: kind == "ERROR", message: message.clone() })
}
