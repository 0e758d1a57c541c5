//! The facts of C and C++: their toolchains, their types, and the header that a signature asks for.

use super::Dialect;
use super::outline::{Header, Slot};
use crate::language::Tool;
use crate::language::compiled::{Compiler, Description, Shape, Table};
use crate::language::function::{Abilities, InPlace, Signature};
use crate::language::syntax::Grammar;
use crate::value::Type;

const fn scalars(string: &'static str) -> [(Type, Shape); 7] {
    [
        (Type::Int, Shape::plain("int")),
        (Type::Long, Shape::plain("long long")),
        (Type::Float, Shape::plain("double")),
        (Type::Bool, Shape::plain("bool")),
        (Type::Char, Shape::plain("char")),
        (Type::String, Shape::plain(string)),
        (Type::Void, Shape::plain("void")),
    ]
}

static C_SCALARS: [(Type, Shape); 7] = scalars("char*");
static CPP_SCALARS: [(Type, Shape); 7] = scalars("std::string");

pub static C: Description = Description {
    names: &["c"],
    display_name: "C",
    extensions: &["c", "h"],
    other_inputs: &["o", "a", "so", "s", "S", "inc", "def"],
    grammar: Grammar::C,
    tool: Tool {
        names: &["gcc", "cc", "clang"],
        version_args: &["--version"],
        locate_args: &[],
        install: "install gcc (Debian and Ubuntu: apt install gcc)",
    },
    compile_command: "gcc -std=gnu17 FLAGS FILES -lm -o program",
    empty_program: "int main(void) { return 0; }\n",
    out_of_memory: &[],
    has_memcheck: true,
    abilities: Abilities { nulls: true, ..Abilities::DECLARED },
    types: Table {
        scalars: &C_SCALARS,
        list: Shape::of("$*", "{$V}"),
        map: None,
        tuple: None,
        option: None,
        entry: "{$K, $V}",
        null: "NULL",
        booleans: ["false", "true"],
        non_finite: ["INFINITY", "NAN"],
        escape: |letter, _| letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
    },
    native_types: &[("char[]", Type::String), ("const char[]", Type::String)],
};

pub static CPP: Description = Description {
    names: &["cpp", "c++"],
    display_name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++", "C", "h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"],
    other_inputs: &["o", "a", "so", "s", "S", "inc", "def", "c"],
    grammar: Grammar::Cpp,
    tool: Tool {
        names: &["g++", "c++", "clang++"],
        install: "install g++ (Debian and Ubuntu: apt install g++)",
        ..C.tool
    },
    compile_command: "g++ -std=gnu++17 FLAGS FILES -o program",
    empty_program: "int main() { return 0; }\n",
    out_of_memory: &["throwing an instance of 'std::bad_alloc'"],
    abilities: Abilities { sets: true, ..Abilities::DECLARED },
    types: Table {
        scalars: &CPP_SCALARS,
        list: Shape::of("std::vector<$>", "$T{$V}"),
        map: Shape::of("std::map<$K, $V>", "$T{$V}"),
        tuple: Shape::of("std::tuple<$>", "$T{$V}"),
        option: Shape::of("std::optional<$>", "$V"),
        null: "std::nullopt",
        ..C.types
    },
    ..C
};

/// How many lists lie one inside another, and what the innermost holds.
pub fn unnested(mut ty: &Type) -> (usize, &Type) {
    let mut lists = 0;
    while let Type::List(inner) = ty {
        (lists, ty) = (lists + 1, inner);
    }
    (lists, ty)
}

/// Whether the suite asks for a list as a pointer.
pub fn is_array(dialect: Dialect, ty: &Type, spelling: Option<&str>) -> bool {
    matches!(ty, Type::List(_)) && (dialect == Dialect::C || is_pointer(spelling))
}

/// Whether `cases.json` spells a type as a pointer or an array.
pub fn is_pointer(spelling: Option<&str>) -> bool {
    spelling.is_some_and(|spelling| spelling.trim_end().ends_with('*') || spelling.contains('['))
}

/// The header that a student should write, or why there can be none.
pub fn conventional(dialect: Dialect, signature: &Signature) -> Result<Header, String> {
    let slot = |ty: &Type, spelling: &Option<String>, name: &str| {
        let table = &if is_pointer(spelling.as_deref()) { &C } else { dialect.description() }.types;
        if dialect == Dialect::C && unnested(ty).0 > 1 && !signature.explicit_lengths {
            return Err(format!("C cannot use the type {ty}: the inner lists would have no lengths"));
        }
        Ok(Slot::of(&table.name(ty)?, name))
    };
    let is_counted = |ty| !signature.explicit_lengths && is_array(dialect, ty, None);
    let mut parameters = Vec::new();
    for (at, parameter) in signature.parameters.iter().enumerate() {
        let mut declared = slot(&parameter.ty, &parameter.spelling, &parameter.name)?;
        if at == 0 && changes_argument(signature, signature.returns == Type::Void) && declared.depth == 0 {
            (declared.depth, declared.reference) = dialect.pick((1, ""), (0, "&"));
        }
        if is_pointer(parameter.spelling.as_deref()) && !matches!(parameter.ty, Type::List(_) | Type::String)
        {
            (declared.depth, declared.reference) = (1, "");
        }
        parameters.push(declared);
        if is_counted(&parameter.ty) {
            parameters.push(Slot::of("int", &format!("{}_length", parameter.name)));
        }
    }
    if is_counted(&signature.returns) {
        parameters.push(Slot::of("int*", "result_length"));
    }
    let result =
        slot(&signature.returns, &signature.returns_spelling, &signature.function.replace('.', "::"))?;
    Ok(Header { result, parameters: Some(parameters), ..Header::default() })
}

/// Whether it is the first argument that is checked.
pub fn changes_argument(signature: &Signature, returns_nothing: bool) -> bool {
    match signature.in_place {
        InPlace::No => false,
        InPlace::Argument => true,
        InPlace::Either => returns_nothing || signature.returns == Type::Void,
    }
}
