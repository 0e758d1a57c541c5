//! The library, used as another crate would use it.

#[path = "../../examples/perl/language.rs"]
mod perl;

use std::sync::Arc;

use runtests::library::{Adapter, Error, Executor, Expected, Reason, TestCase, Type, Value, builtin};

use crate::support::have;

#[test]
fn the_registry_normalises_names() {
    let mut registry = builtin();
    assert_eq!(registry.normalize("C++"), Some("cpp"));
    assert_eq!(registry.normalize("Prose/JS"), Some("prose/javascript"));
    assert!(!registry.is_supported("prose/external"));
    assert!(matches!(Executor::new(registry.get("external").unwrap()), Err(Error::NoFunctions(_))));
    registry.clear();
    assert_eq!(registry.list().count(), 0);
}

#[test]
fn an_execution_has_every_part() {
    if !have("python3") {
        return;
    }
    let mut python = Executor::new(builtin().get("py").unwrap()).unwrap();
    let code =
        "import sys\ndef f(n):\n    print('out')\n    print('err', file=sys.stderr)\n    return [6 // n]\n";
    let cases = [2, 3, 0].map(|n| TestCase::new("f", vec![n.into()], vec![3]));
    let results = python.execute(code, &cases).unwrap();
    let kinds: Vec<_> = results.iter().map(|result| (result.passed, result.error_type)).collect();
    assert_eq!(
        kinds,
        [(true, None), (false, Some(Reason::WrongAnswer)), (false, Some(Reason::RuntimeError))]
    );
    assert_eq!(
        (&results[1].expected, &results[1].actual),
        (&Expected::Value(vec![3].into()), &Some(vec![2].into()))
    );
    assert_eq!((results[0].stdout.as_str(), results[0].stderr.as_str()), ("out\n", "err\n"));
    assert!(results[2].error.as_ref().unwrap().contains("ZeroDivisionError"));

    let json = r#"[{"parameters": {"n": 1}, "expected": 2}]"#;
    assert!(python.execute_json("def solution(n): return n + 1", json).unwrap()[0].passed);
}

#[test]
fn types_literals_and_harnesses_need_no_toolchain() {
    let go = Executor::new(builtin().get("go").unwrap()).unwrap();
    let list = Type::list(Type::Int);
    assert_eq!(go.format_value(&vec![1, 2].into(), &list).unwrap(), "[]int{1, 2}");
    assert!(matches!(go.format_value(&"a".into(), &list), Err(Error::Type(_))));

    let case = TestCase::new("total", vec![vec![91827].into()], 91827);
    assert!(go.prepare_harness(std::slice::from_ref(&case)).unwrap_err().to_string().contains("needs types"));
    let harness = go.prepare_harness(&[case.typed(vec![list], Type::Int)]).unwrap();
    assert!(harness.contains("total") && !harness.contains("91827"), "{harness}");
}

#[test]
fn another_crate_can_add_a_language() {
    if !have("perl") {
        return;
    }
    let mut registry = builtin();
    registry.register(Arc::new(perl::Perl::default()));
    runtests::language::prose::register(&mut registry);
    assert!(registry.is_supported("prose/pl"));

    let language = registry.get("PL").unwrap();
    let code =
        &Adapter::new(&*language).unwrap().extract_code("```perl\nsub flip { [reverse @{$_[0]}] }\n```")[0];
    let words = Type::list(Type::String);
    let case = |name, expected: Value| {
        TestCase::new(name, vec![vec!["é", "1"].into()], expected).typed(vec![words.clone()], words.clone())
    };
    let cases =
        [case("flip", vec!["1", "é"].into()), case("flip", vec!["1"].into()), case("flop", vec!["1"].into())];
    let results = Executor::new(language).unwrap().execute(code, &cases).unwrap();
    let kinds: Vec<_> = results.iter().map(|result| result.error_type).collect();
    assert_eq!(kinds, [None, Some(Reason::WrongAnswer), Some(Reason::MissingFunction)], "{results:?}");
}
