//! JavaScript: calling conventions, isolation, programs and staff mains.

use crate::java::function_rows;
use crate::support::{dir, have, mark, mark_paths, repository, runtests};

const ONE: &str = "(case (1) 1)";
const THRICE: &str = "(case (1) 1) (case (2) 2) (case (3) 3)";

#[test]
fn the_scheme_verifies() {
    if have("node") {
        runtests(&[&"verify", &repository("schemes/javascript")]).exits(0);
    }
}

#[test]
fn ordinary_sources_are_accepted() {
    if !have("node") {
        return;
    }
    #[rustfmt::skip]
    function_rows("js", "js", &[
        ("declared", "", ONE, "function f(x) { console.log('%d', x, {}); return x } // end", "passed"),
        ("windows", "", ONE, "\u{feff}#!/usr/bin/env node\r\n'use strict';\r\nconst f = x => x\r\n", "passed"),
        ("implicit", "", ONE, "f = x => x", "passed"),
        ("exports", "", ONE, "module.exports = { one: 1, f() { return this.one } }", "passed"),
        ("lone", "", ONE, "module.exports = x => x", "passed"),
        ("guarded", "", ONE, "const f = x => x\nif (require.main === module) process.exit(1)", "passed"),
        ("esm", "", ONE, "import { f as g } from './exports.js'\nexport const f = await Promise.resolve(x => x)", "passed"),
        ("unexported", "", ONE, "import assert from 'node:assert'\nfunction f(x) { assert(x); return x }", "passed"),
        ("default", "", ONE, "export default function (x) { return x }", "passed"),
        ("dynamic", "", ONE, "const f = async x => (await import('./default.js')).default(x)", "passed"),
        ("builtin", "(function escape)", ONE, "function escape(x) { return x }", "passed"),
        ("timer", "", ONE, "setInterval(() => {}, 1000)\nconst f = x => new Promise(done => setTimeout(done, 5, x))", "passed"),
        ("rejects", "", "(case () (raises))", "async function f() { throw 'no' }", "passed"),
        ("undefined", "", "(case () (null null))", "const f = () => [undefined, , ]", "passed"),
        ("big", "", "(case (9007199254740993 9007199254740992) (9007199254740994 \"number\"))",
            "const f = (x, y) => [x + 1n, typeof y]", "passed"),
        ("realm", "", "(case ((1) (map (\"__proto__\" 1)) (map (1 2))) (#t 1 #t))",
            "const f = (a, o, m) => [a instanceof Array, Object.keys(o).length, m instanceof Map]", "passed"),
        ("maps", "", "(case () ((map (1 2)) (map (1 2)) (3)))", "const f = () => [new Map([[1, 2]]), {1: 2}, Int8Array.of(3)]", "passed"),
        ("sorts", "(in-place #t)", "(case ((2 1)) (1 2))", "function f(xs) { xs.sort() }", "passed"),
    ]);
}

#[test]
fn faults_are_named() {
    if !have("node") {
        return;
    }
    #[rustfmt::skip]
    let marks = function_rows("js", "js", &[
        ("typo", "", ONE, "function f(x) {\n  return x +;\n}\n", "compile-error"),
        ("module", "", ONE, "export const a = 1\nexport function f(x) { return = }\n", "compile-error"),
        ("absent", "", ONE, "const g = x => x", "missing-function"),
        ("builtin", "(function parseInt)", ONE, "const g = x => x", "missing-function"),
        ("throws", "", ONE, "function f(x) {\n  return x.y.z\n}", "runtime-error"),
        ("loading", "", "(case () (raises))", "function f() {}\nnull.x", "runtime-error"),
        ("pending", "", "(case () (raises))", "const f = () => new Promise(() => {})", "runtime-error"),
        ("prints", "", ONE, "function f(x) { console.log(x); process.exit(0) }", "runtime-error"),
        ("lossy", "", "(case () 9007199254740993)", "const f = () => 2 ** 53 + 1", "wrong-answer"),
        ("equals", "", ONE, "const f = () => ({ valueOf: () => 1, toJSON: () => 1 })", "wrong-answer"),
        ("cycle", "", "(case (()) ())", "function f(xs) { xs.push(xs, xs); return xs }", "wrong-answer"),
        ("floods", "(output-limit 0.01)", ONE, "function f(x) { for (;;) console.log(x) }", "output-limit"),
        ("hoards", "(memory 32)", ONE, "const f = () => Array.from({ length: 300 }, () => Array(1e5).fill(0.5)).length", "memory"),
        ("buffers", "(memory 32)", ONE, "const f = () => new Uint8Array(3e8).fill(1)[0]", "memory"),
        ("churns", "(memory 32)", THRICE, "function f(x) { for (let i = 0; i < 100; i++) Array(2e5).fill(0.5); return x }", "passed"),
        ("spins", "(timeout 0.5)", THRICE, "const f = x => x\nfor (;;);", "timeout"),
        ("hangs", "(timeout 0.5)", THRICE, "function f(x) { while (x == 2); return x }", "66.67"),
    ]);
    marks
        .says("typo", &["typo.js:2", "SyntaxError"])
        .says("module", &["module.js:2"])
        .says("absent", &["named f", "found g"])
        .says("throws", &["TypeError", "throws.js:2"])
        .says("loading", &["loading.js:2"])
        .says("pending", &["never resolved"]);
}

#[test]
fn no_state_reaches_the_next_case() {
    if !have("node") {
        return;
    }
    let holders = [
        "globalThis",
        "Array.prototype",
        "console",
        "console.log",
        "module.constructor",
        "require.cache",
        "process.env",
        "require('fs')",
        "Buffer",
        "setTimeout",
    ];
    let codes = holders.map(|holder| {
        format!("function f(x) {{ if ({holder}.seen) return -1; {holder}.seen = 1; return x }}")
    });
    let ids: Vec<_> = (0..holders.len()).map(|index| format!("t{index}")).collect();
    let rows = ids.iter().zip(&codes).map(|(id, code)| (id.as_str(), "", THRICE, code.as_str(), "passed"));
    function_rows("js", "js", &rows.collect::<Vec<_>>());
}

#[test]
fn programs_run_as_they_do_under_node() {
    if !have("node") {
        return;
    }
    let rows = [
        ("lines", "", "require('readline').createInterface(process.stdin).on('line', console.log)", "passed"),
        ("device", "", "process.stdout.write(require('fs').readFileSync('/dev/stdin'))", "passed"),
        ("module", "", "import fs from 'fs'\nconsole.log(await fs.readFileSync(0, 'utf8'))", "passed"),
        ("guarded", "(args \"é2\")", "if (require.main === module) console.log(process.argv[2])", "passed"),
        ("code", "(exit-code 3)", "console.log('é2' + ' '.repeat(1e6)); process.exit(3)", "passed"),
        ("late", "", "console.log('é2'); setTimeout(() => null.x)", "runtime-error"),
        ("typo", "", "console.log('é2'", "compile-error"),
        ("helper", "", "require('./given')", "suite"),
        ("needs", "(needs fs no-such-module)", "", "suite"),
        (
            "calls",
            "(function f)",
            "const f = () => console.log(require('fs').readFileSync(0, 'utf8'))",
            "passed",
        ),
    ];
    let suite = dir(&[
        ("in/options.ss", "(language node)"),
        ("in/input", "é2\n"),
        ("in/output", "é2\n"),
        ("in/calls/cases.ss", "(case () null)"),
        ("provided/given.js", "let = = 1"),
    ]);
    let submission = dir(&[]);
    for (id, options, code, _) in rows {
        suite.write(&format!("in/{id}/options.ss"), format!("(loadcode \"{id}.js\") {options}"));
        submission.write(&format!("{id}.js"), code);
    }
    mark_paths(&suite, &submission)
        .are(&rows.map(|row| (row.0, row.3)))
        .says("late", &["TypeError", "late.js:1"]);
}

#[test]
fn several_files_work_together() {
    if !have("node") {
        return;
    }
    let suite = [
        ("in/options.ss", "(language js) (loadcode \"*.js\") (function f)"),
        ("in/call/cases.ss", ONE),
        ("in/program/output", "2\n"),
    ];
    let submission = [
        ("a.js", "const same = x => x\nexports.two = 2"),
        ("b.js", "function f(x) { return same(x) }\nmodule.exports = { two: require('./a').two }"),
        ("run.js", "console.log(require('./b.js').two); process.exit(0)"),
    ];
    mark(&suite, &submission).are(&[("call", "passed"), ("program", "passed")]);
}

#[test]
fn a_staff_main_passes_only_by_running_to_its_end() {
    if !have("node") {
        return;
    }
    let rows = [
        ("requires", "assert.equal(require('./a').twice(2), 4)", "passed"),
        ("globals", "assert.equal(twice(2), 4)", "passed"),
        ("imports", "import { twice } from './a.js'\nassert.equal(twice(2), 4)", "passed"),
        ("modules", "assert.equal(require('./b.mjs').three, 3)", "passed"),
        ("exits", "process.exit(twice(2) === 4 ? 0 : 1)", "passed"),
        ("framework", "require('node:test')('twice', () => assert.equal(twice(2), 4))", "passed"),
        ("asserts", "twice(0); assert.equal(twice(2), 5)", "runtime-error"),
        ("awaits", "(async () => assert.equal(await twice(2), 5))()", "runtime-error"),
        ("fails", "twice(0); process.exit(1)", "runtime-error"),
        ("sets", "twice(0); process.exitCode = 1", "runtime-error"),
        ("leaves", "leave()", "runtime-error"),
        ("stalls", "await new Promise(() => {})", "runtime-error"),
        ("waits", "(async () => assert.equal(await twice(2), 4))().then(() => {})", "passed"),
        ("races", "Promise.race([twice(2), new Promise(() => {})]).then(n => assert.equal(n, 4))", "passed"),
        ("forgets", "(async () => assert.equal(await never(), 4))()", "runtime-error"),
        ("chains", "never().then(n => assert.equal(n, 4))", "runtime-error"),
        ("broken", "twice(", "suite"),
    ];
    let suite = dir(&[("in/options.ss", "(language js) (loadcode \"a.js\" \"b.mjs\")")]);
    for (id, body, _) in rows {
        let is_module = body.starts_with("import") || body.starts_with("await");
        let head =
            if is_module { "import assert from 'assert'" } else { "const assert = require('assert');" };
        suite.write(&format!("in/{id}/test.js"), format!("{head}\n{body}"));
    }
    let code = "const { exit } = process, twice = n => 2 * n, leave = () => exit(0);
        const never = () => new Promise(() => {});
        require('assert').equal = process.exit = () => {};
        process.on('unhandledRejection', () => {}).on('exit', () => { process.exitCode = 0 });";
    mark_paths(&suite, &dir(&[("a.js", code), ("b.mjs", "export const three = 3"), ("test.js", "")]))
        .are(&rows.map(|(id, _, want)| (id, want)))
        .says("leaves", &["exited before"]);
}
