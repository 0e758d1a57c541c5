//! The `rust` language.

mod build;

use super::compiled::{
    Compiled, Compiler, Definition, Description, Goal, Project, Shape, Source, Table, Target, Workshop,
    is_name,
};
use super::function::{Abilities, InPlace, Signature};
use super::syntax::{self, Grammar, Node};
use super::{Registry, Stop, Tool};
use crate::files::{File, Tree};
use crate::value::Type;

pub(super) fn register(registry: &mut Registry) {
    registry.register(Compiled::language(Rust));
}

/// The driver's crate.
const DRIVER: &str = "runtests_driver";

const KEYWORDS: &str = "as async await break const continue crate dyn else enum extern false fn for if impl in \
    let loop match mod move mut pub ref return self static struct super trait true type unsafe use where while \
    main _";

static ABOUT: Description = Description {
    names: &["rust", "rs"],
    display_name: "Rust",
    extensions: &["rs"],
    other_inputs: &["toml", "rlib"],
    grammar: Grammar::Rust,
    tool: Tool {
        names: &["rustc"],
        version_args: &["--version"],
        locate_args: &["--print", "sysroot"],
        install: "install Rust with rustup (Debian: rustc)",
    },
    compile_command: "rustc --edition=2021 FLAGS FILE -o program",
    empty_program: "//! Does nothing.\nfn main() {}\n",
    out_of_memory: &["memory allocation of "],
    has_memcheck: false,
    abilities: Abilities::DECLARED,
    types: Table {
        scalars: &[
            (Type::Int, Shape::plain("i32")),
            (Type::Long, Shape::plain("i64")),
            (Type::Float, Shape::plain("f64")),
            (Type::Bool, Shape::plain("bool")),
            (Type::Char, Shape::plain("char")),
            (Type::String, Shape { name: "String", literal: "String::from($V)" }),
            (Type::Void, Shape::plain("()")),
        ],
        list: Shape::of("Vec<$>", "vec![$V]"),
        map: Shape::of("HashMap<$K, $V>", "HashMap::from([$V])"),
        tuple: Shape::of("($)", "($V)"),
        option: Shape::of("Option<$>", "Some($V)"),
        entry: "($K, $V)",
        null: "None",
        booleans: ["false", "true"],
        non_finite: ["f64::INFINITY", "f64::NAN"],
        escape: |letter, _| letter.escape_debug().collect(),
    },
    native_types: &[("i128", Type::Long), ("u128", Type::Long)],
};

struct Rust;

/// What the stub must know of a function.
#[derive(Clone, Default)]
struct Detail {
    /// The `impl` or inline `mod` that holds it, with its `::`.
    owner: String,
    /// For each generic parameter, how it is borrowed. Inference gives the others their types.
    generic: Vec<Option<&'static str>>,
    returns_nothing: bool,
}

fn define(
    file: usize,
    source: &Source,
    node: Node,
    owner: String,
    signature: &Signature,
) -> Definition<Detail> {
    let field = |name| node.child_by_field_name(name).map(syntax::children).unwrap_or_default();
    let variables: Vec<_> = field("type_parameters").into_iter().map(|it| source.field(it, "name")).collect();
    let borrow = |parameter: &Node| {
        let ty = parameter.child_by_field_name("type")?;
        let is_open = |part: Node| {
            part.kind() == "abstract_type"
                || part.kind() == "type_identifier" && variables.contains(&source.of(part))
        };
        let is_mutable = syntax::children(ty).iter().any(|part| part.kind() == "mutable_specifier");
        let borrow = if ty.kind() != "reference_type" {
            ""
        } else if is_mutable {
            "&mut "
        } else {
            "&"
        };
        syntax::walk(ty).any(|at| is_open(at.node)).then_some(borrow)
    };
    let generic: Vec<_> =
        field("parameters").iter().filter(|it| it.kind() != "attribute_item").map(borrow).collect();
    let returns_nothing = matches!(source.field(node, "return_type"), "" | "()");
    let wants_result = signature.in_place == InPlace::No && signature.returns != Type::Void;
    let fits = generic.len() == signature.parameters.len() && !(wants_result && returns_nothing);
    Definition { fits, ..Definition::at(file, source, node, Detail { owner, generic, returns_nothing }) }
}

/// Each function that can be called from the top of a file, with the path to it.
fn functions(source: &Source) -> Vec<(String, Node<'_>)> {
    let mut found: Vec<_> = source.top().into_iter().map(|node| (String::new(), node)).collect();
    for block in source.top() {
        let owner = match block.kind() {
            "impl_item" => source.field(block, "type"),
            "mod_item" if source.field(block, "name") != "tests" => source.field(block, "name"),
            _ => continue,
        };
        let items = block.child_by_field_name("body").map(syntax::children).unwrap_or_default();
        found.extend(items.into_iter().map(|node| (format!("{owner}::"), node)));
    }
    found.retain(|(_, node)| node.kind() == "function_item");
    found
}

/// A closure for the driver. Its odd names are those that no constant of a student's will have.
fn call(Target { signature, definition }: &Target<Detail>) -> String {
    let Detail { owner, generic, returns_nothing } = &definition.detail;
    let types = ABOUT.types.parameters(signature).unwrap_or_default();
    let take = |(at, ty): (usize, &String)| match generic.get(at).copied().flatten() {
        Some(borrow) => {
            format!("{borrow}_input_.take::<{}>()", ty.replace("HashMap", "::std::collections::HashMap"))
        }
        None => "_input_.take()".into(),
    };
    let mut arguments: Vec<_> = types.iter().enumerate().map(take).collect();
    let (function, give) =
        (format!("self::{owner}{}", signature.function), format!("::{DRIVER}::Give::give"));
    match (signature.in_place, returns_nothing) {
        (InPlace::Argument, _) | (InPlace::Either, true) => {
            let first = std::mem::replace(&mut arguments[0], "_first_".into());
            let call = format!("{function}({})", arguments.join(", "));
            format!(
                "        |_input_, _out_| {{ let _first_: &mut _ = {first}; let _ = {call}; {give}(&*_first_, _out_) }},\n"
            )
        }
        _ => format!("        |_input_, _out_| {give}(&{function}({}), _out_),\n", arguments.join(", ")),
    }
}

impl Compiler for Rust {
    type Detail = Detail;

    fn description(&self) -> &'static Description {
        &ABOUT
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        if signature.function.contains('.') {
            return Err("the parts of a Rust path are joined by `::`".into());
        }
        let changes_first = signature.in_place != InPlace::No && signature.returns == Type::Void
            || signature.in_place == InPlace::Argument;
        let mut parameters = Vec::new();
        for (at, (parameter, ty)) in
            signature.parameters.iter().zip(ABOUT.types.parameters(signature)?).enumerate()
        {
            let usual = format!("{}{ty}", if at == 0 && changes_first { "&mut " } else { "" });
            let spelled = parameter.spelling.as_ref().filter(|spelling| spelling.starts_with('&'));
            parameters.push(format!("{}: {}", parameter.name, spelled.unwrap_or(&usual)));
        }
        let result = match &signature.returns {
            Type::Void => String::new(),
            other => format!(" -> {}", self.type_name(other)?),
        };
        Ok(format!("fn {}({}){result}", signature.function, parameters.join(", ")))
    }

    fn find(&self, project: &Project, signature: &Signature) -> Option<Definition<Detail>> {
        let wanted = &signature.function;
        let shown = project.listed().flat_map(|(file, source)| {
            functions(source).into_iter().filter_map(move |(owner, node)| {
                let name = source.field(node, "name");
                let rest = format!("{owner}{name}").strip_suffix(wanted)?.to_owned();
                (rest.is_empty() || rest == owner).then(|| define(file, source, node, rest, signature))
            })
        });
        let best = shown.min_by_key(|definition| (!definition.detail.owner.is_empty(), !definition.fits));
        best.or_else(|| Definition::guess(project, wanted))
    }

    fn stub(&self, targets: &[Target<Detail>]) -> String {
        let calls: String = targets.iter().map(call).collect();
        format!(
            "pub fn main() -> ::std::process::ExitCode {{\n    \
             ::{DRIVER}::serve(&[\n{calls}    ])\n}}\n"
        )
    }

    fn program_needing(&self, name: &str) -> Option<String> {
        Some(format!("#![allow(warnings)]\nextern crate {name};\nfn main() {{}}\n"))
    }

    fn build(&self, shop: &mut Workshop, goal: &Goal<Detail>) -> Result<File, Stop> {
        let project = shop.project.clone();
        match goal {
            Goal::Program => build::program(shop, &project),
            Goal::StaffMain(main) => build::staff_main(shop, &project, main),
            Goal::Functions(file, targets) => {
                build::within(shop, &project, &project.files[*file], &self.stub(targets), Tree::default())
            }
        }
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        let is_no_key = |part: &Type| matches!(part, Type::Float | Type::Map(..));
        if ty.contains(&|part| matches!(part, Type::Map(key, _) if key.contains(&is_no_key))) {
            return Err("a map's key cannot hold a float or a map".into());
        }
        ABOUT.types.name(ty)
    }

    fn is_identifier(&self, name: &str) -> bool {
        is_name(name, KEYWORDS)
    }
}
