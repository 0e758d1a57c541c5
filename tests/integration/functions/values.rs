//! The wire format, the comparison and the parsers of types.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use runtests::value::{Comparison, Notation, Type, Value, equal, wire};

use super::round_trip::values_of;

fn json(text: &str) -> Value {
    Value::from_json(serde_json::from_str(text).unwrap()).unwrap()
}

fn sent(bytes: &str) -> Value {
    wire::decode(bytes.as_bytes()).unwrap().remove(0)
}

#[test]
fn the_wire_carries_any_value_and_refuses_any_part_of_one() {
    let row = Type::Tuple(vec![Type::BigInt, Type::Float, Type::option(Type::Char), Type::Bool]);
    let carried = |value: Value| {
        let bytes = wire::encode([&value]);
        prop_assert_eq!(wire::decode(&bytes), Ok(vec![value]));
        for end in (1..bytes.len()).step_by(7) {
            prop_assert_eq!(wire::decode(&bytes[..end]), Err(wire::Error::Incomplete));
        }
        Ok(())
    };
    TestRunner::deterministic().run(&values_of(&Type::map(Type::String, Type::list(row))), carried).unwrap();
}

#[test]
fn hostile_bytes_are_refused() {
    use wire::Error::*;
    for (bytes, error) in [
        ("l18446744073709551615;", Incomplete),
        ("m18446744073709551615;n;", Incomplete),
        ("s18446744073709551615;a", Incomplete),
        ("q1/0;", Malformed),
        ("i1.5;", Malformed),
        (";", Malformed),
        (&"l1;".repeat(100_000), TooDeep),
    ] {
        assert_eq!(wire::decode(bytes.as_bytes()), Err(error));
    }
    let deepest = sent(&format!("{}n;", "e1;".repeat(wire::MAX_DEPTH)));
    assert!(equal(&deepest, &deepest, Some(0.1)));
    assert_eq!(Notation::PLAIN.show(&deepest).len(), 2 * wire::MAX_DEPTH + 4);
}

#[test]
fn values_compare_as_documented() {
    let big = "1000000000000000000000000000000";
    for (expected, actual, tolerance, same) in [
        (json("3"), json("3.0"), None, true),
        (json("[1, [2]]"), sent("u2;i1;u1;i2;"), None, true),
        (json("1"), json("true"), None, false),
        (json("0"), json("null"), None, false),
        (json("\"a\""), sent("y1;a"), None, false),
        (json("[1]"), sent("e1;i1;"), None, false),
        (json("0.5"), sent("q1/2;"), None, true),
        (json("9007199254740993"), json("9007199254740992.0"), None, false),
        (
            json(big),
            json(&big.replace("000000000000000000000000000000", "000000000000000000000000000001")),
            Some(0.1),
            false,
        ),
        (json("{\"a\": [0.3]}"), json("{\"a\": [0.30000000000000004]}"), Some(1e-9), true),
        (json("0.3"), json("0.30000000000000004"), None, false),
        (json("1e20"), json("1.0000000001e20"), Some(1e-9), true),
        (f64::NAN.into(), f64::NAN.into(), Some(1.0), false),
        (f64::INFINITY.into(), f64::INFINITY.into(), Some(1.0), true),
        (f64::INFINITY.into(), json("1e308"), Some(1.0), false),
        (sent("o1;x"), sent("o1;x"), None, false),
        (json("{\"a\": 1, \"b\": 2}"), sent("m2;s1;ai1;s1;ai1;"), None, false),
        (json("{\"1\": 2}"), sent("m1;i1;i2;"), None, false),
    ] {
        assert_eq!(equal(&expected, &actual, tolerance), same, "{expected} and {actual}");
    }
    let from_json = Comparison { expected_keys_are_text: true, ..Comparison::default() };
    assert!(from_json.equal(&json("{\"10\": 1, \"x\": 2, \"9\": 3}"), &sent("m3;i9;i3;i10;i1;s1;xi2;")));
    assert!(!from_json.equal(&json("{\"007\": 1}"), &sent("m1;i7;i1;")));
    assert!(!from_json.equal(&json("[\"1\"]"), &json("[1]")));
}

#[test]
fn large_sets_compare_in_any_order() {
    let set = |offset: f64, order: &mut dyn Iterator<Item = i32>| {
        Value::Set(order.map(|n| Value::Float(f64::from(n) + offset)).collect())
    };
    let wanted = set(0.5, &mut (0..50_000));
    assert!(equal(&wanted, &set(0.5, &mut (0..50_000).rev()), None));
    assert!(equal(&wanted, &set(0.5 + 1e-10, &mut (0..50_000).rev()), Some(1e-9)));
    assert!(!equal(&wanted, &set(0.5, &mut (1..50_001)), Some(1e-9)));
}

#[test]
fn native_spellings_are_read() {
    for (spellings, wanted) in [
        (
            "int*; const int *; int[]; int[3]; std::vector<int>; const vector<int>&; List<Integer>; []int; [Int]",
            "(list int)",
        ),
        ("Vec<i32>; &mut [i32]; list[int]; std::array<int, 3>; java.util.ArrayList<Integer>", "(list int)"),
        ("char*; const char *; std::string; String; &'a str; [Char]; string", "string"),
        ("char**; char *[]; String[]; [String]; [[Char]]", "(list string)"),
        ("long long; unsigned long; int64; size_t; i64", "long"),
        ("std::vector<std::vector<double>>; double[][]; [][]float64", "(list (list float))"),
        (
            "map[string][]int; Map<String, int[]>; Map.Map String [Int]; dict[str, list[int]]",
            "(map string (list int))",
        ),
        ("(Int, Bool); std::pair<int, bool>; tuple[integer, boolean]", "(tuple int bool)"),
        ("Maybe Int; Option<i32>; *int; int | None; std::optional<int>", "(option int)"),
        ("void; ()", "void"),
    ] {
        for spelling in spellings.split("; ") {
            assert_eq!(Type::from_native(spelling, &|_| None).unwrap().to_string(), wanted, "{spelling}");
        }
    }
    for bad in
        ["", "Point", "List<int", "int]", "map[int]", &"[".repeat(1000), &format!("int{}", "*".repeat(1000))]
    {
        assert!(Type::from_native(bad, &|_| None).is_err(), "{bad}");
    }
}

#[test]
fn types_are_inferred() {
    for (value, wanted) in [
        ("[1, 5000000000]", "(list long)"),
        ("[[], [1, 2.5]]", "(list (list float))"),
        ("{\"a\": null, \"b\": true}", "(map string (option bool))"),
        ("[1, \"a\"]", "(list any)"),
        ("100000000000000000000", "bigint"),
    ] {
        assert_eq!(Type::infer(&json(value)).to_string(), wanted);
    }
}
