//! Checking that the student's functions are as a staff main declares them.

use super::outline::{self, Header, Slot};
use super::units;
use crate::language::Stop;
use crate::language::compiled::{Definition, Project, Source};
use crate::record::Reason;

/// The linker matches functions by name, and a call with the wrong types would give garbage.
pub fn check(project: &Project, main: &Source, files: &[usize]) -> Result<(), Stop> {
    let headers = units::reached(project, main).into_iter().map(|file| &project.files[file]);
    let outer = |source| outline::functions(source).into_iter().filter(|(header, _)| header.scope.is_empty());
    let declared: Vec<_> = headers.chain([main]).flat_map(outer).map(|(header, _)| header).collect();
    let defined = files.iter().map(|file| &project.files[*file]).flat_map(|source| {
        outer(source)
            .filter(|(header, _)| header.has_body && !header.is_static)
            .map(move |found| (source, found))
    });
    let defined: Vec<_> = defined.collect();
    for wanted in declared.iter().filter(|header| !header.has_body && header.name() != "main") {
        let name = wanted.name();
        let is_own = declared.iter().any(|other| other.name() == name && other.has_body);
        let mut same = defined.iter().filter(|(_, (header, _))| header.name() == name).peekable();
        let Some((source, (_, node))) = same.peek().copied() else { continue };
        // A prototype that the staff's file never uses can do no harm.
        if !is_own
            && is_called(main, name)
            && same.all(|(_, (header, _))| clashes(wanted, header))
            && declared
                .iter()
                .filter(|other| other.name() == name)
                .all(|other| other.parameters == wanted.parameters)
        {
            let found = Definition::at(0, source, *node, ()).found.unwrap_or_default();
            let message = format!("`{name}` has the wrong signature: expected `{wanted}`, found {found}");
            return Err(Stop::new(Reason::MissingFunction, message));
        }
    }
    Ok(())
}

fn is_called(main: &Source, name: &str) -> bool {
    !main.redirect_calls(&[name], "").is_empty()
}

fn clashes(wanted: &Header, found: &Header) -> bool {
    let differ = |(a, b): (&Slot, &Slot)| passing(a).zip(passing(b)).is_some_and(|(a, b)| a != b);
    let parameters = wanted.parameters.as_ref().zip(found.parameters.as_ref());
    (!wanted.result.is_void() && differ((&wanted.result, &found.result)))
        || parameters.is_some_and(|(a, b)| a.len() != b.len() || a.iter().zip(b).any(differ))
}

/// How a value of this type is passed, if its spelling shows that.
fn passing(slot: &Slot) -> Option<&'static str> {
    let has = |word| slot.base.split_whitespace().any(|own| own == word);
    if slot.depth > 0 || !slot.reference.is_empty() {
        return Some("pointer");
    }
    let kinds = [
        ("void", "void"),
        ("double", "double"),
        ("float", "float"),
        ("long", "long"),
        ("size_t", "long"),
        ("int", "int"),
        ("unsigned", "int"),
        ("char", "int"),
    ];
    kinds.into_iter().find(|(word, _)| has(*word)).map(|(_, kind)| kind)
}
