//! Finding the student's function that a signature means.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::outline::{self, Header};
use super::{Dialect, returns, stub, units};
use crate::language::compiled::{Definition, Project, Source};
use crate::language::function::Signature;
use crate::language::syntax::Node;
use crate::value::Type;

/// What the stub must know of a function.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Its header, if the syntax tree shows it.
    pub header: Option<Header>,
    /// How many parts of its scope are namespaces. The rest are classes.
    pub namespaces: usize,
    /// Whether the header is surely the one that the compiler sees.
    pub is_certain: bool,
    /// The file that defines it.
    pub path: PathBuf,
    /// Where in that file a missing `return` would leave it without a result.
    pub open_ends: Vec<usize>,
}

pub fn find(dialect: Dialect, project: &Project, signature: &Signature) -> Option<Definition<Found>> {
    let mut scope: Vec<_> = outline::path(&signature.function).collect();
    let name = scope.pop()?;
    let scopes = units::scopes(project);
    let sources =
        scopes.iter().flat_map(|(home, files)| files.iter().map(|file| (*home, &project.files[*file])));
    let sources: Vec<_> = sources.filter(|(_, source)| source.mentions(&name)).collect();

    let mut candidates = Vec::new();
    for (home, source) in &sources {
        for (header, node) in outline::functions(source) {
            if header.has_body && header.name() == name && header.scope.ends_with(&scope) {
                let namespaces = header.scope.iter().take_while(|part| is_namespace(project, part)).count();
                let closeness = (namespaces == header.scope.len(), likeness(&header, signature));
                let is_certain = header.parameters.is_some();
                let (path, open_ends) = (source.path.clone(), returns::open_ends(source, node));
                let found = Found { header: Some(header), namespaces, is_certain, path, open_ends };
                let fits = stub::body(dialect, signature, &found).is_some();
                candidates
                    .push((closeness, Definition { fits, ..Definition::at(*home, source, node, found) }));
            }
        }
    }
    let is_only = candidates.len() == 1;
    let best = candidates.into_iter().min_by_key(|(closeness, found)| Reverse((found.fits, *closeness)));
    if let Some((_, mut definition)) = best {
        definition.detail.is_certain &= is_only;
        return Some(definition);
    }
    sources.iter().find(|(_, source)| may_define(source, &name)).map(|(home, _)| Definition::assumed(*home))
}

fn is_namespace(project: &Project, name: &str) -> bool {
    project.files.iter().filter(|source| source.mentions(name)).any(|source| {
        let mut namespaces = source.nodes().filter(|at| at.node.kind() == "namespace_definition");
        namespaces.any(|at| outline::path(source.field(at.node, "name")).any(|part| part == name))
    })
}

/// Ranks overloads: by how many parameters have just the suite's type, then by the same sort of type.
fn likeness(header: &Header, signature: &Signature) -> (usize, usize) {
    let pairs = header.parameters.iter().flatten().zip(&signature.parameters).filter_map(|(slot, wanted)| {
        Some((Type::from_native(&(slot.base.clone() + &"*".repeat(slot.depth)), &|_| None).ok()?, &wanted.ty))
    });
    let sort = |ty: &Type| std::mem::discriminant(if *ty == Type::Long { &Type::Int } else { ty });
    pairs.fold((0, 0), |(same, alike), (declared, wanted)| {
        (same + usize::from(declared == *wanted), alike + usize::from(sort(&declared) == sort(wanted)))
    })
}

/// Whether a macro, a lambda or code that we cannot parse may define `name`. A call or a prototype is
/// not enough, since the standard library's function of that name would then answer for the student.
fn may_define(source: &Source, name: &str) -> bool {
    let Some(tree) = source.tree() else { return true };
    let functions = outline::functions(source);
    let in_prototype = |at: usize| {
        let mut prototypes = functions.iter().filter(|(header, node)| !header.has_body && !node.has_error());
        prototypes.any(|(header, node)| header.name() == name && node.byte_range().contains(&at))
    };
    let found = |ignored: &[&str], must_open: bool| {
        outline::words_outside(source, ignored).into_iter().any(|(word, field)| {
            let is_before = |node: Node, mark| source.text[node.end_byte()..].trim_start().starts_with(mark);
            // Without its result's type, a definition is parsed as a call and then a block.
            let is_call =
                field == Some("function") && word.parent().is_some_and(|call| !is_before(call, '{'));
            source.of(word) == name
                && !(is_call || field == Some("value") || in_prototype(word.start_byte()))
                && (!must_open || is_before(word, '('))
        })
    };
    found(&["using_declaration", "parameter_list", "initializer_list", "compound_statement"], false)
        || (tree.root_node().has_error() && found(&[], true))
}
