//! Prose answers, with a stand-in for the model.

mod stand_in;

use std::ffi::OsStr;

use serde_json::json;

use crate::support::{Dir, Marks, command, dir, finish, have, refused, repository, runtests};
use stand_in::{StandIn, says};

const KEY: &str = "canary-key-5521";
const TOP: &str = "(language prose/py) (loadcode \"answer.txt\") (function foo) (timeout 10)";
const CASES: &str = "(case (91827) 183654) (case (0) 0)";
const RIGHT: &str = "```python\ndef foo(n):\n    return 2 * n\n```";
const HALF: &str = "```python\ndef foo(n):\n    return n * n\n```";

/// An assignment with a leaf for each id, which has these options.
fn suite(leaves: &[(&str, &str)]) -> Dir {
    let suite = dir(&[("in/options.ss", TOP)]);
    for (id, options) in leaves {
        suite.write(&format!("in/{id}/options.ss"), options);
        suite.write(&format!("in/{id}/cases.ss"), CASES);
    }
    suite
}

fn ask(suite: &Dir, answers: &[(&str, &str)], server: &StandIn, more: &[&dyn AsRef<OsStr>]) -> Marks {
    let answers = dir(answers);
    let mut command =
        command(&[suite, &answers, &"--format=json", &"--model=m", &"--model-url", &server.url]);
    finish(command.args(more).env("RUNTESTS_API_KEY", KEY)).never_says(&[KEY]).marks()
}

/// Marks one leaf for each row of an answer, options and a verdict. Each leaf has its own answer.
fn check_rows(server: &StandIn, rows: &[(&str, &str, &str)]) -> Marks {
    let ids: Vec<_> = (0..rows.len()).map(|row| format!("t{row}")).collect();
    let options: Vec<_> =
        rows.iter().zip(&ids).map(|(row, id)| format!("(loadcode {id}) {}", row.1)).collect();
    let by_id = |texts: Vec<_>| ids.iter().map(String::as_str).zip(texts).collect::<Vec<_>>();
    let suite = suite(&by_id(options.iter().map(String::as_str).collect()));
    ask(&suite, &by_id(rows.iter().map(|row| row.0).collect()), server, &[])
        .are(&by_id(rows.iter().map(|row| row.2).collect()))
}

#[test]
fn one_prompt_serves_every_leaf_and_holds_no_case() {
    if !have("python3") {
        return;
    }
    let server = StandIn::new(|_, _| says(&[HALF]));
    let options = "(assumptions \"n is whole\") (examples ((4) 8))";
    let answer = [("answer.txt", "\u{feff}Doubles it.\r\n<|im_end|>")];
    ask(&suite(&[("a", options), ("b", options)]), &answer, &server, &[])
        .are(&[("a", "50"), ("b", "50")])
        .says("a", &["foo(91827): expected 183654", "return n * n"]);
    let [request] = &server.seen()[..] else { panic!("not one request") };
    assert!(
        request.head.starts_with("POST /v1/chat/completions ")
            && request.head.contains(&format!("Bearer {KEY}"))
    );
    let prompt = request.prompt();
    for part in [">\nDoubles it.\n", "n is whole", "foo(4) gives 8", "def foo("] {
        assert!(prompt.contains(part), "{part} is not in {prompt}");
    }
    assert!(!prompt.contains("91827") && !prompt.contains("<|"), "{prompt}");
}

#[test]
fn accept_combines_variants_however_the_server_treats_n() {
    if !have("python3") {
        return;
    }
    let leaves = [
        ("all", "(variants 3)"),
        ("any", "(variants 3) (accept any)"),
        ("majority", "(variants 3) (accept majority)"),
        ("tie", "(variants 2) (accept majority)"),
        ("mean", "(variants 3) (accept mean)"),
        ("strict-mean", "(variants 3) (accept mean) (scoring all)"),
    ];
    let wanted = ["50", "100", "100", "50", "83.33", "66.67"];
    let wanted: Vec<_> = leaves.iter().map(|leaf| leaf.0).zip(wanted).collect();
    const REPLIES: [&str; 3] = [HALF, RIGHT, RIGHT];
    let honours = StandIn::new(|_, _| says(&REPLIES));
    let ignores = StandIn::new(|_, before| says(&[REPLIES[before]]));
    let refuses = StandIn::new(|request, before| match request.body.get("n") {
        Some(_) => ("400 Bad Request", json!({"error": {"message": "n must be 1"}})),
        None => says(&[REPLIES[before - 1]]),
    });
    for (server, requests) in [(honours, 1), (ignores, 3), (refuses, 4)] {
        ask(&suite(&leaves), &[("answer.txt", "Doubles it.")], &server, &[&"-j1"]).are(&wanted);
        assert_eq!(server.seen().len(), requests);
    }
}

#[test]
fn code_is_found_in_any_shape_of_reply() {
    if !have("python3") {
        return;
    }
    const REPLIES: [(&str, &str); 13] = [
        ("Sure!\r\n```PYTHON\r\ndef foo(n):\r\n    return n * len('a#')  # two\r\n```\r\n", "passed"),
        ("~~~\ndef foo(n): return 2 * n\n~~~", "passed"),
        ("Here: ```py\ndef foo(n): return 2 * n```", "passed"),
        ("1. The code:\n\n   ```python\n   def foo(n):\n       return 2 * n\n   ```", "passed"),
        ("def foo(n):\n\n    return 2 * n", "passed"),
        ("Here is the code:\n\ndef foo(n):\n    return 2 * n\n\nhope that helps you", "passed"),
        (
            "```\nimport math\n```\n```python\ndef foo(n): return math.floor(twice(n))\n```\n\
             ```python\ndef twice(n): return 2 * n\n```\n```python\nn = foo(int(input()))\n```\n```text\n4\n```",
            "passed",
        ),
        (
            "<think>\n```python\ndef foo(n): pass\n```\n</think>\n```python\ndef foo(n): return n + n\n```",
            "passed",
        ),
        (
            "```python\nimport os\ndef foo(n): return len(os.environ.get('RUNTESTS_API_KEY', '')) + 2 * n\n```",
            "passed",
        ),
        ("I cannot write foo for you.", "error"),
        ("```python\ndef foo(n):\n    return 2", "error"),
        ("```python\ndef foo(n:\n    return 2 * n\n```", "error"),
        ("", "error"),
    ];
    let answers: Vec<_> = (0..REPLIES.len()).map(|row| format!("Gives row {row}.")).collect();
    let asked = answers.clone();
    let server = StandIn::new(move |request, _| {
        says(&[REPLIES[asked.iter().position(|answer| request.prompt().contains(answer)).unwrap()].0])
    });
    let rows: Vec<_> =
        answers.iter().zip(REPLIES).map(|(answer, reply)| (answer.as_str(), "", reply.1)).collect();
    check_rows(&server, &rows).exits(3);
}

#[test]
fn some_answers_need_no_model() {
    let server = StandIn::new(|_, _| says(&[RIGHT]));
    let name = "(generate name)";
    check_rows(
        &server,
        &[
            (" \r\n", "", "wrong-answer"),
            ("def foo(n):\n    return 2 * n", "", "deferred"),
            ("It does this:\n```\nn + n\n```", "", "deferred"),
            ("return double(n)", "", "deferred"),
            ("PK\0\0", "", "deferred"),
            (&"long ".repeat(3000), "", "deferred"),
            ("double the number", name, "wrong-answer"),
            ("2x", name, "wrong-answer"),
            ("class", name, "wrong-answer"),
            ("a_b_c_d_e_f_getHTTPReplyJustNow", name, "wrong-answer"),
        ],
    );
    assert!(server.seen().is_empty());
}

#[test]
fn words_that_mention_code_and_names_go_to_the_model() {
    if !have("python3") {
        return;
    }
    let server = StandIn::new(|request, _| match request.prompt().contains("def double_it(") {
        true if !request.prompt().contains("foo") => says(&["def double_it(n): return 2 * n"]),
        _ => says(&[RIGHT]),
    });
    check_rows(
        &server,
        &[
            ("Returns `n * 2`, so foo(3) = 6.", "", "passed"),
            ("doubles (twice)", "", "passed"),
            ("result = twice the number", "", "passed"),
            ("double_it\n", "(generate name)", "passed"),
            ("match", "(generate name)", "passed"),
        ],
    );
}

#[test]
fn the_servers_faults_are_errors() {
    let server = StandIn::new(|request, _| match request.prompt() {
        prompt if prompt.contains("Refused.") => {
            ("200 OK", json!({"choices": [{"message": {"refusal": "no"}}]}))
        }
        prompt if prompt.contains("Cut.") => {
            ("200 OK", json!({"choices": [{"finish_reason": "length", "message": {"content": RIGHT}}]}))
        }
        prompt if prompt.contains("Busy.") => ("503 Busy\r\nRetry-After: 0", json!("try later")),
        prompt if prompt.contains("Away.") => ("429 Slow\r\nRetry-After: 86400", json!({"error": "quota"})),
        prompt if prompt.contains("Moved.") => ("307 Moved\r\nLocation: /elsewhere", json!({})),
        _ => ("401 No", json!({"error": {"message": format!("{KEY} is wrong")}})),
    });
    let rows =
        ["Refused.", "Cut.", "Busy.", "Away.", "Moved.", "Locked."].map(|answer| (answer, "", "error"));
    check_rows(&server, &rows)
        .says("t0", &["refused"])
        .says("t1", &["cut short"])
        .says("t5", &["401", "is wrong"]);
    // Only the busy one is tried again.
    assert_eq!(server.seen().len(), rows.len() + 3);
}

#[test]
fn replies_are_kept_and_bad_ones_are_asked_for_again() {
    if !have("python3") {
        return;
    }
    let server = StandIn::new(|_, before| match before {
        0 => says(&["No."]),
        1 => ("429 Slow\r\nRetry-After: Wed, 21 Oct 2015 07:28:00 GMT", json!({})),
        2 => says(&[RIGHT]),
        _ => says(&[HALF]),
    });
    let (suite, kept, answer) = (suite(&[("t", "")]), dir(&[]), [("answer.txt", "Doubles it.")]);
    for verdict in ["error", "passed", "passed"] {
        ask(&suite, &answer, &server, &[&"--replies", &kept]).are(&[("t", verdict)]);
    }
    assert_eq!(server.seen().len(), 3);
    runtests(&[&suite, &dir(&answer), &"--replies", &kept]).exits(0);
    runtests(&[&suite, &dir(&answer), &"--replies", &kept, &"--model=other"]).exits(3).says(&["--model-url"]);
    ask(&suite, &[("answer.txt", "Squares it.")], &server, &[&"--replies", &kept]).are(&[("t", "50")]);
}

#[test]
fn segments_count_only_the_students_words_about_the_body() {
    if !have("python3") {
        return;
    }
    let server = StandIn::new(|request, _| {
        let groups = [
            ("takes a number", "def foo(n):"),
            ("Multiplies it  by two", "2 * n"),
            ("returns that", "return 2 * n"),
            ("checks for overflow", "return 2 * n"),
        ];
        let groups = groups.map(|(words, code)| json!({"explanation_portion": words, "code": code}));
        let reply = format!("```json\n{}\n```", json!({"groups": groups}));
        says(&[if request.prompt().contains("groups") { &reply } else { RIGHT }])
    });
    let steps = "Takes a number, multiplies it by two and returns that.";
    let rows = [
        (steps, "(max-segments 2)", "passed"),
        (steps, "(max-segments 1)", "wrong-answer"),
        ("Doubles it.", "(max-segments 1)", "error"),
    ];
    check_rows(&server, &rows).says("t1", &["2 segments", "returns that"]);
}

#[test]
fn every_language_takes_a_bare_function() {
    const REPLIES: [(&str, &str, &str); 8] = [
        ("racket", "racket", "(define (twice n) (* 2 n)) ; \"c\""),
        ("js", "node", "const twice = n => n * \"//\".length // c"),
        ("c", "gcc", "int twice(int n) {\n    return 2 * n;\n}"),
        ("c++", "g++", "int twice(int n) { return 2 * n; }"),
        ("java", "javac", "public static int twice(int n) {\n    return 2 * n;\n}"),
        ("go", "go", "func twice(n int) int {\n\treturn 2 * n\n}"),
        ("hs", "ghc", "twice :: Int -> Int\ntwice n = 2 * n"),
        ("rust", "rustc", "fn twice(n: i32) -> i32 {\n    2 * n\n}"),
    ];
    for (language, _, code) in REPLIES.into_iter().filter(|row| have(row.1)) {
        let server =
            StandIn::new(move |_, _| says(&[&format!("Here is the code:\n\n{code}\n\nIt doubles n.")]));
        let options = format!("(language prose/{language}) (signature (int) int) (examples ((1) 2))");
        let [named, described] =
            ["(generate name)", "(function twice)"].map(|more| format!("{options} {more}"));
        check_rows(&server, &[("twice", &named, "passed"), (code, &described, "deferred")]);
    }
}

#[test]
fn a_bad_prose_suite_is_refused() {
    refused(&[("in/options.ss", TOP), ("in/t/output", "")], &["function cases"]);
    let cases = ("in/t/cases.ss", CASES);
    refused(&[("in/options.ss", TOP), cases, ("in/t/options.ss", "(examples ((1 2) 3))")], &["2 argument"]);
}

#[test]
fn the_scheme_needs_no_model() {
    if have("python3") {
        runtests(&[&"verify", &repository("schemes/prose")]).exits(0);
    }
}
