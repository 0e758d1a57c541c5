//! The `external` and `command` languages.

use crate::support::{have, mark, refused};

#[test]
fn test_exe_gives_a_percentage_or_defers_and_its_faults_are_errors() {
    let suite = [
        ("in/options.ss", "(language external) (timeout 0.3)"),
        ("in/third/test.exe", "#!/bin/sh\necho 200/3 >&3; echo two of three >&4"),
        ("in/windows/test.exe", "\u{feff}#!/bin/sh\r\necho 100 >&3\r\n"),
        ("in/no-first-line/test.exe", "echo 100 >&3"),
        ("in/answered/test.exe", "#!/bin/sh\necho shown; echo defer >&3"),
        ("answers/answered.out", "shown\n"),
        ("in/open/test.exe", "#!/bin/sh\necho defer >&3; echo read it >&4"),
        ("in/silent/test.exe", "#!/bin/sh\ntrue"),
        ("in/twice/test.exe", "#!/bin/sh\necho 1 >&3; echo 2 >&3"),
        ("in/over/test.exe", "#!/bin/sh\necho 150 >&3"),
        ("in/no-interpreter/test.exe", "#!/no/such/shell\n"),
        ("in/loops/test.exe", "#!/bin/sh\nrun-student sleep 20"),
    ];
    let wanted = [
        ("third", "66.667"),
        ("windows", "passed"),
        ("no-first-line", "passed"),
        ("answered", "passed"),
        ("open", "deferred"),
        ("silent", "error"),
        ("twice", "error"),
        ("over", "error"),
        ("no-interpreter", "error"),
        ("loops", "timeout"),
    ];
    mark(&suite, &[("a", "")])
        .are(&wanted)
        .says("third", &["two of three"])
        .says("open", &["read it"])
        .exits(3);
}

#[test]
fn test_exe_is_given_the_state_table_its_arguments_and_its_files() {
    let script = "#!/bin/sh\n[ \"$1|$2|$desc|$output_limit|$(cat)\" = 'a b|007|hello|3|typed' ] && [ -f \"$submitdir/a\" ] \
                  && [ \"$(cat \"$testdir/wanted\")\" = deeper ] && [ -f \"$testdir/common\" ] && [ -w \"$tmpdir\" ] \
                  && [ -n \"$student$assign\" ] && echo 100 >&3";
    let suite = [
        ("in/options.ss", "(language external) (output-limit 3)"),
        ("in/q/test.exe", script),
        ("in/q/common", ""),
        ("in/q/wanted", "higher"),
        ("in/q/t/options.ss", "(args \"a b\" 007) (desc hello)"),
        ("in/q/t/input", "typed"),
        ("in/q/t/wanted", "deeper"),
    ];
    mark(&suite, &[("a", "")]).are(&[("q/t", "passed")]);
    refused(&[("in/options.ss", "(language external)"), ("in/t/output", "")], &["test.exe"]);
}

#[test]
fn a_makefile_builds_once_and_never_trusts_a_handed_in_binary() {
    if !have("make") || !have("cc") {
        return;
    }
    let suite = [
        ("in/options.ss", "(language command) (build make -s) (run \"./twice\")"),
        ("in/t/options.ss", "(args 21)"),
        ("in/t/output", "42\n"),
        ("provided/Makefile", "twice: twice.c\n\tcc -o twice twice.c\n"),
    ];
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { printf(\"%d\\n\", 2 * atoi(v[1])); }";
    mark(&suite, &[("twice.c", source), ("twice", "\x7fELF stale"), ("Makefile", "twice:\n\tfalse\n")])
        .are(&[("t", "passed")]);
    mark(&suite, &[("twice.c", "int main( {")]).are(&[("t", "compile-error")]).says("t", &["twice.c:1"]);
}

#[test]
fn a_missing_program_is_the_students_only_if_it_was_theirs_to_supply() {
    let suite = [
        ("in/options.ss", "(language command)"),
        ("in/output", "hi\n"),
        ("in/script/options.ss", "(run \"./hi.sh\")"),
        ("in/theirs/options.ss", "(run \"./absent\")"),
        ("in/ours/options.ss", "(run no-such-interpreter hi.sh)"),
    ];
    mark(&suite, &[("hi.sh", "#!/bin/sh\r\necho hi\r\n")]).are(&[
        ("script", "passed"),
        ("theirs", "missing-file"),
        ("ours", "error"),
    ]);
    refused(&[("in/options.ss", "(language command)"), ("in/t/output", "")], &["(run "]);
}
