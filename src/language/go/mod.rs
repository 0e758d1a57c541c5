//! The `go` language.

mod build;
mod entry;
mod flags;
mod library;
mod source;

use entry::Entry;
use library::DRIVER;

use super::compiled::{
    Compiled, Compiler, Definition, Description, Goal, Project, Shape, Table, Target, Workshop,
};
use super::function::{Abilities, Call, InPlace, Signature};
use super::syntax::Grammar;
use super::{Registry, Stop, Tool};
use crate::files::File;
use crate::sandbox::Job;
use crate::value::{Type, Value};

pub(super) fn register(registry: &mut Registry) {
    registry.register(Compiled::language(Go));
}

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if \
    import interface map package range return select struct switch type var main init _";

const BIG_LITERAL: &str = "func() *big.Int { n, _ := new(big.Int).SetString(\"$V\", 10); return n }()";

static ABOUT: Description = Description {
    names: &["go", "golang"],
    display_name: "Go",
    extensions: &["go"],
    other_inputs: &["mod", "sum"],
    grammar: Grammar::Go,
    tool: Tool {
        names: &["go"],
        version_args: &["version"],
        locate_args: &["env", "GOROOT"],
        install: "install Go 1.19 or later (Debian: golang-go)",
    },
    compile_command: "go tool compile FILES && go tool link -o program",
    empty_program: "package main\n\nfunc main() {}\n",
    out_of_memory: &["runtime: out of memory", "runtime: cannot allocate memory"],
    has_memcheck: false,
    abilities: Abilities { int_bits: Some(64), nulls: true, ..Abilities::DECLARED },
    types: Table {
        scalars: &[
            (Type::Int, Shape::plain("int")),
            (Type::Long, Shape { name: "int64", literal: "int64($V)" }),
            (Type::BigInt, Shape { name: "*big.Int", literal: BIG_LITERAL }),
            (Type::Float, Shape::plain("float64")),
            (Type::Bool, Shape::plain("bool")),
            (Type::Char, Shape::plain("rune")),
            (Type::String, Shape::plain("string")),
            (Type::Void, Shape::plain("")),
            (Type::Any, Shape::plain("interface{}")),
        ],
        list: Shape::of("[]$", "$T{$V}"),
        map: Shape::of("map[$K]$V", "$T{$V}"),
        tuple: Shape::of("struct{ $F }", "$T{$V}"),
        option: Shape::of("*$", "func() $T { v := $V; return &v }()"),
        entry: "$K: $V",
        null: "nil",
        booleans: ["false", "true"],
        non_finite: ["math.Inf(1)", "math.NaN()"],
        escape: |letter, _| format!("\\U{:08x}", u32::from(letter)),
    },
    native_types: &[],
};

struct Go;

/// What the stub must know of a function.
#[derive(Clone, Default)]
struct Detail {
    /// Reflection cannot reach a generic function, so the stub calls it at the suite's types.
    is_generic: bool,
}

impl Go {
    /// The parameters, with these names, and the results.
    fn header(&self, signature: &Signature, names: &[String]) -> Result<String, String> {
        let types = ABOUT.types.parameters(signature)?;
        let parameters: Vec<_> = names.iter().zip(types).map(|(name, ty)| format!("{name} {ty}")).collect();
        let results = match &signature.returns {
            Type::Tuple(items) => {
                let names: Result<Vec<_>, _> = items.iter().map(|item| self.type_name(item)).collect();
                format!("({})", names?.join(", "))
            }
            other => self.type_name(other)?,
        };
        Ok(format!("({}) {results}", parameters.join(", ")).trim_end().into())
    }
}

/// The function's name without its package.
fn own_name(signature: &Signature) -> &str {
    signature.function.rsplit('.').next().unwrap_or_default()
}

impl Compiler for Go {
    type Detail = Detail;

    fn description(&self) -> &'static Description {
        &ABOUT
    }

    fn declaration(&self, signature: &Signature) -> Result<String, String> {
        let names: Vec<_> = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(format!("func {}{}", own_name(signature), self.header(signature, &names)?))
    }

    fn find(&self, project: &Project, signature: &Signature) -> Option<Definition<Detail>> {
        let name = own_name(signature);
        let shown = project.listed().find_map(|(file, source)| {
            let node = source::definition(source, name)?;
            let is_generic = node.child_by_field_name("type_parameters").is_some();
            Some(Definition::at(file, source, node, Detail { is_generic }))
        });
        shown.or_else(|| Definition::guess(project, name))
    }

    fn stub(&self, targets: &[Target<Detail>]) -> String {
        let function = |Target { signature, definition }: &Target<Detail>| {
            let name = own_name(signature);
            if !definition.detail.is_generic {
                return format!("\t\t{name},\n");
            }
            let names: Vec<_> = (0..signature.parameters.len()).map(|at| format!("runtests{at}")).collect();
            let header = self.header(signature, &names).unwrap_or_default();
            let verb = if signature.returns == Type::Void { "" } else { "return " };
            format!("\t\tfunc{header} {{ {verb}{name}({}) }},\n", names.join(", "))
        };
        let functions: String = targets.iter().map(function).collect();
        let big = if functions.contains("*big.Int") { "import \"math/big\"\n" } else { "" };
        format!(
            "package main\n\n{big}import runtestsDriver {DRIVER:?}\n\n\
             func main() {{\n\truntestsDriver.Serve(\n{functions}\t)\n}}\n"
        )
    }

    fn program_needing(&self, name: &str) -> Option<String> {
        Some(format!("package main\nimport _ {name:?}\nfunc main() {{}}\n"))
    }

    fn build(&self, shop: &mut Workshop, goal: &Goal<Detail>) -> Result<File, Stop> {
        let project = shop.project.clone();
        let entry = match goal {
            Goal::Program => Entry::program(&project),
            Goal::StaffMain(main) => Entry::staff(&project, main),
            Goal::Functions(file, targets) => Entry::functions(&project.files[*file], self.stub(targets)),
        };
        build::program(shop, &project, &entry)
    }

    fn type_name(&self, ty: &Type) -> Result<String, String> {
        let is_no_key =
            |part: &Type| matches!(part, Type::List(_) | Type::Map(..) | Type::Option(_) | Type::BigInt);
        if ty.contains(&|part| matches!(part, Type::Map(key, _) if key.contains(&is_no_key))) {
            return Err("a map's key cannot hold a list, a map, an option or a bigint".into());
        }
        ABOUT.types.name(ty)
    }

    /// Whether the function has to return something.
    fn request_extra(&self, call: &Call) -> Option<Value> {
        let wants_result = call.signature.in_place == InPlace::No && call.signature.returns != Type::Void;
        Some(Value::Int(wants_result.into()))
    }

    fn conform(&self, value: Value, ty: &Type) -> Value {
        match (value, ty) {
            (Value::Int(code), Type::Char) => {
                u32::try_from(code).ok().and_then(char::from_u32).map_or(Value::Int(code), Value::Char)
            }
            // The usual way to return an option is as a value and whether there is one.
            (Value::Tuple(items), Type::Option(inner)) if !matches!(**inner, Type::Tuple(_)) => {
                match &items[..] {
                    [value, Value::Bool(true)] => value.clone(),
                    [_, Value::Bool(false)] => Value::Null,
                    _ => Value::Tuple(items),
                }
            }
            (value, _) => value,
        }
    }

    fn prepare(&self, job: &mut Job) {
        // Left alone, the collector lets garbage grow as large as the live heap.
        let collect_from = job.limits.memory / 10 * 8;
        let fixed =
            [("GOMAXPROCS", "1"), ("GODEBUG", "randautoseed=0"), ("GOMEMLIMIT", &collect_from.to_string())];
        job.env.splice(0..0, fixed.map(|(name, value)| (name.into(), value.into())));
    }

    fn is_identifier(&self, name: &str) -> bool {
        super::compiled::is_name(name, KEYWORDS)
    }
}
