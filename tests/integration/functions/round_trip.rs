//! Random values go into each language and come back unchanged.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use runtests::library::{Executor, TestCase, Type, Value, builtin};
use runtests::value::equal;

const VALUES_PER_TYPE: usize = 6;

const AWKWARD_TEXT: &str = "a\"b'\\n\n\r\t; %s ${x} é λ 😀\u{feff}\u{2028}";

fn types() -> Vec<Type> {
    let scalars = [Type::Int, Type::Long, Type::BigInt, Type::Float, Type::Bool, Type::Char, Type::String];
    let lists = [Type::Int, Type::Float, Type::Char, Type::String, Type::list(Type::Long)].map(Type::list);
    let others = [
        Type::map(Type::String, Type::list(Type::Int)),
        Type::map(Type::Int, Type::Bool),
        Type::Tuple(vec![Type::Int, Type::String]),
        Type::option(Type::Int),
        Type::list(Type::option(Type::String)),
    ];
    scalars.into_iter().chain(lists).chain(others).collect()
}

/// Whether the documented table of types has a gap here.
fn lacks(language: &str, ty: &Type) -> bool {
    match language {
        "c" => ty.contains(&|part| match part {
            Type::List(item) => matches!(**item, Type::List(_)),
            _ => matches!(part, Type::BigInt | Type::Map(..) | Type::Tuple(_) | Type::Option(_)),
        }),
        "cpp" | "rust" => *ty == Type::BigInt,
        _ => false,
    }
}

pub fn values_of(ty: &Type) -> BoxedStrategy<Value> {
    use proptest::collection::vec;
    use proptest::num::f64::{INFINITE, NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    match ty {
        Type::Int => prop_oneof![any::<i32>(), Just(0), Just(i32::MIN)].prop_map(Value::from).boxed(),
        Type::Long => prop_oneof![any::<i64>(), Just(i64::MIN), Just(i64::MAX)].prop_map(Value::from).boxed(),
        Type::BigInt => "-?[1-9][0-9]{0,60}".prop_map(|digits| Value::integer(&digits).unwrap()).boxed(),
        Type::Float => {
            (POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE).prop_map(Value::from).boxed()
        }
        Type::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Type::Char => proptest::char::range('\t', '~').prop_map(Value::from).boxed(),
        Type::String => prop_oneof!["[^\0]{0,12}", Just(AWKWARD_TEXT.into())].prop_map(Value::from).boxed(),
        Type::List(item) => vec(values_of(item), 0..4).prop_map(Value::List).boxed(),
        Type::Tuple(items) => items.iter().map(values_of).collect::<Vec<_>>().prop_map(Value::Tuple).boxed(),
        Type::Option(inner) => prop_oneof![Just(Value::Null), values_of(inner)].boxed(),
        Type::Map(key, value) => vec((values_of(key), values_of(value)), 0..4)
            .prop_map(|mut entries| {
                entries.sort_by_key(|(key, _)| key.to_string());
                entries.dedup_by(|a, b| a.0 == b.0);
                Value::Map(entries)
            })
            .boxed(),
        _ => unreachable!("no test asks for {ty}"),
    }
}

/// A function `name` that gives back its argument, whose type is spelled `t`.
fn identity(language: &str, name: &str, ty: &Type, t: &str) -> String {
    match (language, ty) {
        ("python", _) => format!("def {name}(x): return x\n"),
        ("racket", _) => format!("(define ({name} x) x)\n"),
        ("javascript", _) => format!("function {name}(x) {{ return x }}\n"),
        ("c", Type::List(_)) => {
            format!("{t} {name}({t} x, int n, int *length) {{ *length = n; return x; }}\n")
        }
        ("c" | "cpp", _) => format!("{t} {name}({t} x) {{ return x; }}\n"),
        ("java", _) => format!("static {t} {name}({t} x) {{ return x; }}\n"),
        ("go", _) => format!("func {name}(x {t}) {t} {{ return x }}\n"),
        ("haskell", _) => format!("{name} :: {t} -> {t}\n{name} x = x\n"),
        _ => format!("fn {name}(x: {t}) -> {t} {{ x }}\n"),
    }
}

fn check(language: &str) {
    let mut executor = Executor::new(builtin().get(language).unwrap()).unwrap();
    executor.settings.tolerance = Some(0.0);
    let mut random = TestRunner::deterministic();
    let mut code = String::from(match language {
        "racket" => "#lang racket\n",
        "go" => "package main\nimport \"math/big\"\n",
        "java" => "import java.math.BigInteger;\n",
        "haskell" => "import Data.Map (Map)\nimport qualified Data.Map as Map\n",
        "rust" => "use std::collections::*;\n",
        _ => "",
    });
    let mut cases = Vec::new();
    for (index, ty) in types().into_iter().enumerate().filter(|(_, ty)| !lacks(language, ty)) {
        let name = format!("same{index}");
        code += &identity(language, &name, &ty, &executor.type_name(&ty).unwrap());
        for _ in 0..VALUES_PER_TYPE {
            let value = values_of(&ty).new_tree(&mut random).unwrap().current();
            cases.push(TestCase::new(&name, vec![value.clone()], value).typed(vec![ty.clone()], ty.clone()));
        }
    }
    let results = executor.execute(&code, &cases).unwrap();
    assert_eq!(results.len(), cases.len());
    let failures: Vec<_> = results.iter().filter_map(|result| result.error.as_deref()).collect();
    assert!(failures.is_empty(), "{}\nin\n{code}", failures.join("\n"));
    let float = cases.iter().position(|case| matches!(case.arguments[0], Value::Float(_))).unwrap();
    assert!(equal(&cases[float].arguments[0], results[float].actual.as_ref().unwrap(), None));
}

super::in_every_language!(check);

#[test]
fn literals_are_source_code_for_their_values() {
    for (language, tool, opening) in [
        ("go", "go", ""),
        ("haskell", "ghc", "import Data.Map (Map)\nimport qualified Data.Map as Map\n"),
        ("rust", "rustc", "use std::collections::HashMap;\n"),
    ] {
        if !crate::support::have(tool) {
            continue;
        }
        let mut executor = Executor::new(builtin().get(language).unwrap()).unwrap();
        let (mut random, mut code, mut cases) =
            (TestRunner::deterministic(), String::from(opening), Vec::new());
        let types = types().into_iter().filter(|ty| !lacks(language, ty));
        for (index, ty) in types.map(Type::list).enumerate() {
            let value = values_of(&ty).new_tree(&mut random).unwrap().current();
            let (t, literal) =
                (executor.type_name(&ty).unwrap(), executor.format_value(&value, &ty).unwrap());
            code += &match language {
                "go" => format!("func f{index}() {t} {{ return {literal} }}\n"),
                "haskell" => format!("f{index} :: {t}\nf{index} = {literal}\n"),
                _ => format!("fn f{index}() -> {t} {{ {literal} }}\n"),
            };
            cases.push(TestCase::new(&format!("f{index}"), Vec::new(), value).typed(Vec::new(), ty));
        }
        let failure = executor.execute(&code, &cases).unwrap().into_iter().find_map(|result| result.error);
        assert_eq!(failure, None, "in\n{code}");
    }
}
