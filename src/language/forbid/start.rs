//! Where a test enters the student's code.

use std::collections::BTreeSet;
use std::path::Path;

use super::facts::Facts;
use super::lookup::Lookup;
use super::{load, reader};
use crate::files::File;
use crate::language::function::Call;
use crate::language::syntax::Grammar;
use crate::language::{Run, Stop};
use crate::options::Kind;
use crate::sexp;

/// The code that counts for a test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// All of it.
    Anywhere,
    /// What this function reaches.
    Function(String),
    /// What a script reaches by these top-level names, and by these members of their values.
    Script { names: BTreeSet<String>, members: BTreeSet<String> },
}

impl Start {
    pub fn of(run: &Run, grammar: Grammar) -> Result<Self, Stop> {
        match run.state.kind {
            Kind::Function => Ok(Self::Function(Call::of(run)?.signature.function.clone())),
            Kind::Script => {
                run.shared.get(&run.state.dir, || Ok(Self::script(grammar, &script(run, grammar)?)))
            }
            _ => Ok(Self::Anywhere),
        }
    }

    fn script(grammar: Grammar, text: &str) -> Self {
        let mut facts = Facts::default();
        // What the grammar makes of a script is enough to find its names, even with errors in it.
        let _ = reader::read(&mut facts, grammar, Path::new(""), text, true);
        let lookup = Lookup::new(&facts, grammar);
        let (mut names, mut members) = (BTreeSet::new(), BTreeSet::new());
        for used in &facts.uses {
            members.extend(used.path[usize::from(used.receiver.is_none())..].iter().cloned());
            match lookup.head(used).map(|name| &facts.names[name].aliases) {
                _ if used.receiver.is_some() => {}
                Some(aliases) if aliases.is_empty() => {}
                aliases => names.extend(aliases.into_iter().flatten().flatten().chain(&used.path).cloned()),
            }
        }
        Self::Script { names, members }
    }
}

/// The code of a script test. Racket's lies among options, in one file or several.
fn script(run: &Run, grammar: Grammar) -> Result<String, Stop> {
    const CODE: [&str; 3] = ["result", "expected", "equal"];
    let state = run.state;
    let file = state.files.get(if grammar == Grammar::Racket { "test.ss" } else { "test.py" });
    if grammar != Grammar::Racket {
        let file = file.map(|file| File::read(&file.path)).transpose()?;
        return Ok(file.map(|file| load::text(grammar, &file).into_owned()).unwrap_or_default());
    }
    let written = file.and_then(|file| sexp::read_file(&file.path).ok()).unwrap_or_default();
    let own = written.iter().filter_map(|form| form.list()?.split_first());
    let own = own
        .filter(|(name, _)| name.symbol().is_some_and(|name| CODE.contains(&name)))
        .flat_map(|form| form.1);
    let inherited =
        CODE.iter().filter_map(|name| state.forms.get(*name)?.last()).flat_map(|form| &form.values);
    Ok(own.chain(inherited).map(|code| code.span.text()).collect::<Vec<_>>().join("\n"))
}
