//! The reader, against Racket's own, against lexpr's printer and parser, and on arbitrary text.

use std::process::Command;
use std::sync::Arc;

use lexpr::Value;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use runtests::sexp::{self, Datum, Problem, Shape, Source};

use super::seeded;
use crate::support::{dir, finish, have, repository};

fn read(text: &str) -> Result<Vec<Datum>, Problem> {
    sexp::read(Arc::new(Source { path: "options.ss".into(), text: text.into() }))
}

fn describe_all(data: &[Datum]) -> String {
    let codes = |text: &str| text.chars().map(|c| u32::from(c).to_string()).collect::<Vec<_>>().join(".");
    let describe = |datum: &Datum| match &datum.shape {
        Shape::List(items) => describe_all(items),
        Shape::String(text) => format!("string:{}", codes(text)),
        Shape::Symbol(name) => format!("symbol:{}", codes(name)),
        Shape::Boolean(value) => value.to_string(),
        Shape::Char(c) => format!("char:{}", u32::from(*c)),
        Shape::Number => format!("number:{}", datum.number().map(|n| n.to_string()).unwrap_or_default()),
        Shape::Other => "other".into(),
    };
    format!("({})", data.iter().map(describe).collect::<Vec<_>>().join(" "))
}

fn describe(text: &str) -> String {
    read(text).map_or("error".into(), |data| describe_all(&data))
}

/// Inputs without white space, which can therefore be listed like words.
const WORDS: &str = r###"
    0 007 -0 +5 -12 1/2 -3/6 +1/3 0/5 1/0 1/ /2 1/2/3 1/-2 .5 5. -.5 +.5 . .. ... 1.2.3 1e3 1E3 1e-3 1e+3 1e e3
    1.5e2 .5e1 5.e1 1d2 1f2 1s2 1l2 1e1.5 1_000 1,000 123456789012345678901234567890 + - +. -. 1+ -1+ 1- --1
    +inf.0 -inf.0 +nan.0 +INF.0 inf.0 +inf +inf.00 #e1.5 #i1/2 #x1F #xff #Xe #b101 #b2 #o17 #d10 #e#x10 #x#e10
    #e#e1 #x #e -i +i i 1+2i 1-i 1e3+2e-1i 2i 1@2 1@ a@b -ii 0x10 2htdp/image 1a a1 a.py -Wall -std=c11 *.c a=b
    #t #f #T #F #true #false true false #tr #truex #t1 #True #t#f #t(a) a#b a# # ## #a #%app #:key #:
    |a| |a|b a|(|b || |1| |.| a\(b \1 a\ |a |;| a;b λ café a'b a`b a,b a"b" "a""b" “a” @a a:b <=>
    "" "a "\n\t\r\\\"\'" "\a\b\v\f\e" "\101" "\1011" "\0" "\8" "\400" "\x41" "\x411" "\xg" "\x9" "\u3bb" "\u00e9a"
    "\ug" "\U1F600" "\U110000" "\ud83d\ude00" "\ud83d" "\ude00" "\ud83d\u0041" "\q" "\ "a;b" "#|" "(" "λ"
    #\a #\A #\( #\) #\; #\" #\\ #\# #\| #\' #\λ #\space #\SPACE #\newline #\tab #\nul #\null #\rubout #\return
    #\linefeed #\vtab #\page #\backspace #\ab #\a1 #\1 #\1a #\12 #\101 #\19 #\u #\u41 #\u3bb #\U1F600 #\ud800 #\ (#\))
    () [] {} (a[b{c}]) ( ) (] [) {) (() ()) (a.b) (.) 'a '() ''a `(a,b,@c) #'a #`a #,a #,@a ' (') , (a,)
    #() #(1) #[1] #2(1) #( #hash() #hasheq() #s(a) #&1 #& #rx"a" #px"a" #rx#"a" #"a" #"a #<a>
    #||# #|a|#b #|#|a|#|#b #| #|#||# a#|b|# #;a #;(a)b #;#;(a)(b)c #; (#;) (a#;b) '#;(a)b ;a
"###;

const PHRASES: [&str; 22] = [
    "",
    "(a . b)",
    "(a . (b c))",
    "(a b . ())",
    "(a . < . b)",
    "(a b . f . c d)",
    "(. a)",
    "(a .)",
    "(a . b c)",
    "(a . b . c . d)",
    "a ; b\nc",
    "a\r\nb\tc\u{c}d",
    "a\u{a0}b",
    "\u{feff}(a)",
    "\"a\nb\"",
    "\"a\\\n  b\"",
    "|a b| c\\ d",
    "#\\  a",
    "' a",
    "#; ; b\n a c",
    "#<<END\none\n \"two\"\nEND\na",
    "#<<END\nnever",
];

#[test]
fn agrees_with_rackets_read() {
    if !have("racket") {
        return;
    }
    let mut texts: Vec<_> = WORDS.split_whitespace().chain(PHRASES).map(String::from).collect();
    let (mut runner, soup) = (TestRunner::new(seeded(0)), r#"[\]\[()' ";|\\a1./+\n-]{1,9}"#);
    texts.extend((0..3000).map(|_| soup.new_tree(&mut runner).unwrap().current()));

    let input = dir(&[("texts", &texts.join("\0"))]);
    let mut racket = Command::new("racket");
    racket.arg(repository("tests/integration/suite/describe.rkt"));
    let ran = finish(racket.stdin(std::fs::File::open(input.join("texts")).unwrap())).exits(0);
    assert_eq!(ran.stdout.lines().count(), texts.len());
    let differing: Vec<_> = (texts.iter().zip(ran.stdout.lines()))
        .filter(|(text, theirs)| describe(text) != *theirs)
        .map(|(text, theirs)| format!("{text:?}: ours {}, Racket's {theirs}", describe(text)))
        .collect();
    assert!(differing.is_empty(), "{}", differing.join("\n"));
}

#[test]
fn passes_over_headers() {
    let drracket = ";; a\n;; b\n#reader(lib \"htdp-beginner-reader.ss\" \"lang\")((modname a) (htdp-settings #(#t ())))\n";
    for header in [
        "#lang racket\n",
        "; c\n#lang htdp/bsl ",
        "#!racket/base\n",
        "#!/usr/bin/env racket\n#lang scheme\n",
        drracket,
    ] {
        assert_eq!(describe(&format!("{header}(value 2)")), describe("(value 2)"), "{header}");
    }
    assert!(read("#reader(lib\"read.ss\"\"wxme\")WXME0109 ## \n").unwrap_err().message.contains("WXME"));
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| "(".repeat(depth) + &")".repeat(depth);
    assert!(read(&nested(sexp::MAX_NESTING)).is_ok());
    for text in
        [nested(sexp::MAX_NESTING + 1), "(".repeat(100_000), "'".repeat(100_000), "#;".repeat(100_000)]
    {
        assert!(read(&text).unwrap_err().message.contains("nested too deeply"));
    }
}

#[test]
fn file_size_is_limited() {
    let suite = dir(&[]);
    std::fs::File::create(suite.join("big.ss")).unwrap().set_len((sexp::MAX_FILE_MB << 20) + 1).unwrap();
    assert!(sexp::read_file(&suite.join("big.ss")).unwrap_err().message.contains("too large"));
}

/// The values that lexpr and Racket spell alike.
fn values() -> impl Strategy<Value = Value> {
    let atom = prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        "[a-z][a-z0-9?!*<=-]{0,6}".prop_map(Value::symbol),
        "[ -~λé\n\t]{0,8}".prop_map(Value::string),
    ];
    atom.prop_recursive(4, 30, 5, |inner| prop::collection::vec(inner, 0..5).prop_map(Value::list))
}

fn spans_read_back(datum: &Datum) -> bool {
    describe(datum.span.text()) == describe_all(std::slice::from_ref(datum))
        && datum.list().unwrap_or_default().iter().all(spans_read_back)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn agrees_with_lexpr(value in values()) {
        let data = read(&value.to_string()).unwrap();
        prop_assert_eq!(lexpr::from_str(&data[0].to_value().to_string()).unwrap(), value);
        prop_assert!(data.len() == 1 && spans_read_back(&data[0]));
    }

    #[test]
    fn comments_change_nothing(
        items in prop::collection::vec(values(), 0..5),
        gap in prop::sample::select(vec!["\r\n", " ; ) \" \n", " #| ( #| \" |# |# ", " #;(a \")\") "]),
    ) {
        let items: Vec<_> = items.iter().map(Value::to_string).collect();
        prop_assert_eq!(describe(&format!("{gap}[{}{gap}]", items.join(gap))), describe(&format!("({})", items.join(" "))));
    }

    #[test]
    fn any_text_is_read_or_explained_harmlessly(text in "[\\]\\[(){}#\\\\\"|;'`,.<! \na-fux0-9+/λ\u{1b}\u{9b}-]{0,24}") {
        let problems = read(&text).map_or_else(|problem| vec![problem], |data| data.iter().map(|it| it.problem(&text)).collect());
        let mut out = termcolor::NoColor::new(Vec::new());
        sexp::print_problems(&problems, &mut out).unwrap();
        let shown = String::from_utf8(out.into_inner()).unwrap();
        prop_assert_eq!(shown.matches("options.ss:").count(), problems.len());
        prop_assert_eq!(shown.find(['\u{1b}', '\u{9b}']), None);
    }
}
