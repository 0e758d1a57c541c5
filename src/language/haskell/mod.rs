//! The `haskell` language.

mod build;
mod edit;
mod source;

use source::{arrows, declaration, declared, module, variables};

use super::compiled::{
    Compiled, Compiler, Definition, Description, Goal, Project, Shape, Source, Table, Target, Workshop,
    is_name, is_rejection,
};
use super::function::{Abilities, Signature};
use super::syntax::Grammar;
use super::{Registry, Stop, Tool};
use crate::files::File;
use crate::value::{Type, Value};

pub(super) fn register(registry: &mut Registry) {
    registry.register(Compiled::language(Haskell));
}

/// The driver's module.
const DRIVER: &str = "RuntestsDriver";

const KEYWORDS: &str = "case class data default deriving do else foreign if import in infix infixl infixr \
    instance let module newtype of then type where _";

static ABOUT: Description = Description {
    names: &["haskell", "hs"],
    display_name: "Haskell",
    extensions: &["hs", "lhs"],
    other_inputs: &["hs-boot"],
    grammar: Grammar::Haskell,
    tool: Tool {
        names: &["ghc"],
        version_args: &["--version"],
        locate_args: &[],
        install: "install GHC 9.0 or later (Debian: ghc)",
    },
    compile_command: "ghc --make -dynamic FLAGS FILE -o program",
    empty_program: "module Main (main) where\n\nmain :: IO ()\nmain = return ()\n",
    out_of_memory: &["Heap exhausted", ": out of memory", "Unable to commit"],
    has_memcheck: false,
    abilities: Abilities { int_bits: Some(64), mutates: false, ..Abilities::DECLARED },
    types: Table {
        scalars: &[
            (Type::Int, Shape::plain("Int")),
            (Type::Long, Shape::plain("Int")),
            (Type::BigInt, Shape::plain("Integer")),
            (Type::Float, Shape::plain("Double")),
            (Type::Bool, Shape::plain("Bool")),
            (Type::Char, Shape::plain("Char")),
            (Type::String, Shape::plain("String")),
            (Type::Void, Shape::plain("()")),
        ],
        list: Shape::of("[$]", "[$V]"),
        map: Shape::of("(Map $K $V)", "(Map.fromList [$V])"),
        tuple: Shape::of("($)", "($V)"),
        option: Shape::of("(Maybe $)", "(Just ($V))"),
        entry: "($K, $V)",
        null: "Nothing",
        booleans: ["False", "True"],
        non_finite: ["(1 / 0)", "(0 / 0)"],
        escape: |letter, quote| format!("\\{}{}", u32::from(letter), if quote == '"' { "\\&" } else { "" }),
    },
    native_types: &[("Integer", Type::BigInt)],
};

struct Haskell;

/// For each argument and then the result, whether the student's signature leaves its type open.
/// None if there is no signature.
type Open = Option<Vec<bool>>;

/// What to try for a function that has no signature, in order. With no caller in its own module,
/// `total = sum` is ambiguous and `double = (* 2)` defaults to `Integer`.
#[derive(Clone, Copy, PartialEq)]
enum Inference {
    AtSuiteTypes,
    Generalised,
    AtOwnTypes,
}

fn open_parts(ty: &str, arguments: usize) -> Vec<bool> {
    let parts = arrows(ty);
    let Some((result, given)) = parts.split_last().filter(|(_, given)| given.len() == arguments) else {
        return vec![!variables(ty).is_empty(); arguments + 1];
    };
    let fixed: Vec<_> = given.iter().flat_map(|part| variables(part)).collect();
    let result_is_open = variables(result).iter().any(|variable| !fixed.contains(variable));
    given.iter().map(|part| !variables(part).is_empty()).chain([result_is_open]).collect()
}

fn types(signature: &Signature) -> Result<Vec<String>, String> {
    Ok([ABOUT.types.parameters(signature)?, vec![ABOUT.types.name(&signature.returns)?]].concat())
}

fn stub(student: &str, targets: &[Target<Open>], inference: Inference) -> String {
    let call = |Target { signature, definition }: &Target<Open>| {
        let types = types(signature).unwrap_or_default();
        let typed = |at: usize, text: String| {
            let is_open =
                definition.detail.as_ref().map_or(inference != Inference::AtOwnTypes, |open| open[at]);
            types.get(at).filter(|_| is_open).map_or(text.clone(), |ty| format!("({text} :: {ty})"))
        };
        let count = signature.parameters.len();
        let lambdas: String = (0..count).map(|at| format!("\\a{at} -> ")).collect();
        let arguments: String = (0..count).map(|at| format!(" {}", typed(at, format!("a{at}")))).collect();
        format!("\n  stub ({lambdas}{})", typed(count, format!("Tested.{}{arguments}", signature.function)))
    };
    let calls: Vec<_> = targets.iter().map(call).collect();
    format!("{}main = serve [{}]\n", build::stub_opening(student), calls.join(","))
}

fn build_calls(
    shop: &mut Workshop,
    project: &Project,
    source: &Source,
    targets: &[Target<Open>],
) -> Result<File, Stop> {
    let mut wanted: Vec<_> = targets.iter().map(|target| target.signature.function.as_str()).collect();
    wanted.dedup();
    let mut attempt = |inference| {
        let mut student = edit::student(source, module(source), &wanted);
        if inference == Inference::Generalised {
            student.text.insert_str(0, "{-# LANGUAGE NoMonomorphismRestriction #-}\n");
        }
        build::with_driver(shop, project, vec![student], &stub(module(source), targets, inference))
    };
    let signed: std::collections::HashSet<_> =
        declared(source, &["signature"]).into_iter().map(|it| it.0).collect();
    let is_restricted =
        declared(source, &["bind"]).iter().any(|(name, _)| *name != "main" && !signed.contains(name));
    let is_inferred = targets.iter().any(|target| target.definition.detail.is_none());
    let mut built = attempt(Inference::AtSuiteTypes);
    for (inference, may_help) in
        [(Inference::Generalised, is_restricted), (Inference::AtOwnTypes, is_inferred)]
    {
        if may_help && built.as_ref().is_err_and(is_rejection) {
            built = attempt(inference).or(built);
        }
    }
    built
}

impl Compiler for Haskell {
    type Detail = Open;

    fn description(&self) -> &'static Description {
        &ABOUT
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        if signature.function.contains(['.', ':']) {
            return Err("a Haskell function is named without its module".into());
        }
        // The table brackets these, since they may stand inside another.
        let bare = |name: &String| match name.starts_with("(Map ") || name.starts_with("(Maybe ") {
            true => name[1..name.len() - 1].to_owned(),
            false => name.clone(),
        };
        let types: Vec<_> = types(signature)?.iter().map(bare).collect();
        Ok(format!("{} :: {}", signature.function, types.join(" -> ")))
    }

    fn find(&self, project: &Project, signature: &Signature) -> Option<Definition<Open>> {
        let name = &signature.function;
        let shown = project.listed().find_map(|(file, source)| {
            let Some(node) = declaration(source, name, &["signature"]) else {
                let node = declaration(source, name, &["function", "bind"])?;
                return Some(Definition::at(file, source, node, None));
            };
            let (_, ty) = source.of(node).split_once("::").unwrap_or_default();
            Some(Definition::at(file, source, node, Some(open_parts(ty, signature.parameters.len()))))
        });
        shown.or_else(|| Definition::guess(project, name))
    }

    fn stub(&self, targets: &[Target<Open>]) -> String {
        stub("Main", targets, Inference::AtSuiteTypes)
    }

    fn program_needing(&self, name: &str) -> Option<String> {
        Some(format!("import {name} ()\nmain :: IO ()\nmain = return ()\n"))
    }

    fn build(&self, shop: &mut Workshop, goal: &Goal<Open>) -> Result<File, Stop> {
        let project = shop.project.clone();
        match goal {
            Goal::Program => build::program(shop, &project),
            Goal::StaffMain(main) => build::staff_main(shop, &project, main),
            Goal::Functions(file, targets) => build_calls(shop, &project, &project.files[*file], targets),
        }
    }

    fn conform(&self, value: Value, ty: &Type) -> Value {
        match (value, ty) {
            (Value::String(text), Type::List(item)) if **item == Type::Char => {
                Value::List(text.chars().map(Value::Char).collect())
            }
            (value, _) => value,
        }
    }

    fn show_call(&self, function: &str, arguments: &[String]) -> String {
        let bracketed =
            |text: &String| if text.starts_with('-') { format!(" ({text})") } else { format!(" {text}") };
        arguments.iter().map(bracketed).fold(function.into(), |call, argument| call + &argument)
    }

    fn is_identifier(&self, name: &str) -> bool {
        !name.starts_with(|first: char| first.is_uppercase() || first == '\'')
            && is_name(&name.replace('\'', "_"), KEYWORDS)
    }
}
