//! Program tests and function cases in Perl, written with only the public API.

use std::path::Path;
use std::sync::Arc;

use runtests::language::function::{self, Abilities, Call, Functions, Signature};
use runtests::language::{Case, Config, Handling, Language, Run, Stop, Tool};
use runtests::options::{Kind, State};
use runtests::record::CaseResult;
use runtests::sandbox::Start;
use runtests::sexp::Problem;
use runtests::value::{Type, Value};

const DRIVER: &str = include_str!("driver.pl");
const PERL: Tool = Tool {
    names: &["perl"],
    version_args: &["-e", "print $^V"],
    locate_args: &["-e", "print $^X"],
    install: "apt install perl",
};

pub struct Perl(Config);

impl Default for Perl {
    fn default() -> Self {
        Self(Config {
            name: "perl".into(),
            aliases: vec!["pl".into()],
            display_name: "Perl".into(),
            extension: "pl".into(),
            tool: Some(PERL),
            run_command: "perl {source}".into(),
            ..Config::default()
        })
    }
}

impl Language for Perl {
    fn config(&self) -> &Config {
        &self.0
    }

    fn interpret_file(&self, state: &mut State, file: &Path) -> Handling {
        function::interpret_file(state, file)
    }

    fn cases(&self, state: &State, base: Vec<Case>) -> Result<Vec<Case>, Vec<Problem>> {
        function::cases(self, state, base)
    }

    fn run_test(&self, run: &mut Run) -> Result<Vec<CaseResult>, Stop> {
        let perl = run.toolchain(&PERL)?;
        let is_function = run.state.kind == Kind::Function;
        let mut command = vec![perl.command()];
        if is_function {
            command.extend(["-e".into(), DRIVER.into()]);
        }
        command.extend(run.sources()?.paths.iter().map(|path| format!("./{}", path.display())));
        let mut job = run.case_job(Start::Exec(command), Some(&perl))?;
        if is_function {
            job.channels = true;
            job.request = Call::of(run)?.request();
        }
        let outcome = run.execute(&job)?;
        let result = if is_function {
            function::judge(run, self, &job, &outcome)
        } else {
            run.judge_program(&job, &outcome)
        };
        Ok(vec![result?])
    }

    fn functions(&self) -> Option<&dyn Functions> {
        Some(self)
    }
}

impl Functions for Perl {
    fn abilities(&self) -> Abilities {
        Abilities { requires_types: true, int_bits: Some(64), ..Abilities::INFERRED }
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        match ty {
            Type::Int | Type::Long => Ok("integer".into()),
            Type::String => Ok("string".into()),
            Type::List(item) => Ok(format!("reference to an array of {}", self.type_name(item)?)),
            _ => Err("this driver has only integers, strings and lists".into()),
        }
    }

    fn harness(&self, _signatures: &[Arc<Signature>]) -> String {
        DRIVER.into()
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        Ok(format!("sub {}", signature.function))
    }

    fn literal(&self, value: &Value, _ty: &Type) -> String {
        // Perl would fill in variables between double quotes.
        self.notation().show(value).replace('$', "\\$").replace('@', "\\@")
    }
}
