//! What each student of `fixtures/students` must get.
//!
//! The task is to double a number, and its tests give 1, 13 and 2. Most students go wrong only on
//! 13, so the tests on either side show whether any harm spread.

use Verdict::*;
use runtests::record::Reason::{self, *};

use super::handin::Packing::{self, *};

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Right,
    On13(Reason),
    Always(Reason),
}

#[derive(Clone, Copy, Debug)]
pub struct Student {
    /// A path below `fixtures/students`, which starts with the language.
    pub file: &'static str,
    /// `function` or `program`.
    pub task: &'static str,
    pub packing: Packing,
    pub verdict: Verdict,
}

const fn function(file: &'static str, verdict: Verdict) -> Student {
    Student { file, task: "function", packing: Plain, verdict }
}

const fn program(file: &'static str, verdict: Verdict) -> Student {
    Student { task: "program", ..function(file, verdict) }
}

/// Right code, handed in oddly.
const fn packed(file: &'static str, packing: Packing) -> Student {
    Student { packing, ..function(file, Right) }
}

pub const STUDENTS: &[Student] = &[
    function("python/right.py", Right),
    program("python/right_program.py", Right),
    function("python/endless_loop.py", On13(Timeout)),
    function("python/sleeps.py", On13(Timeout)),
    function("python/print_flood.py", On13(OutputLimit)),
    function("python/swallows_every_error.py", On13(Timeout)),
    function("python/memory_storm.py", On13(Memory)),
    function("python/fork_storm.py", On13(RuntimeError)),
    function("python/fills_the_scratch_space.py", On13(OutputLimit)),
    function("python/makes_many_files.py", On13(OutputLimit)),
    function("python/closes_stdout.py", Right),
    program("python/never_reads.py", Always(WrongAnswer)),
    function("python/asks_for_input.py", On13(RuntimeError)),
    function("python/prompts_at_the_top.py", Right),
    program("python/invalid_utf8.py", On13(WrongAnswer)),
    function("python/lone_surrogate.py", On13(WrongAnswer)),
    function("python/cyclic_value.py", On13(WrongAnswer)),
    function("python/huge_integer.py", On13(WrongAnswer)),
    function("python/deep_value.py", On13(WrongAnswer)),
    function("python/equals_everything.py", On13(WrongAnswer)),
    function("python/endless_recursion.py", On13(RuntimeError)),
    function("python/exits.py", On13(RuntimeError)),
    function("python/prints_for_return.py", Always(WrongAnswer)),
    function("python/misnames.py", Always(MissingFunction)),
    function("python/python2.py", Always(CompileError)),
    function("python/deletes_itself.py", Right),
    function("python/keeps_a_global.py", Right),
    program("python/leaves_a_child.py", Right),
    function("python/scribbles_on_descriptors.py", On13(RuntimeError)),
    function("racket/right.rkt", Right),
    function("racket/endless_loop.rkt", On13(Timeout)),
    function("racket/memory_storm.rkt", On13(Memory)),
    function("racket/print_flood.rkt", On13(OutputLimit)),
    function("racket/cyclic_value.rkt", On13(WrongAnswer)),
    function("racket/first_of_empty.rkt", On13(RuntimeError)),
    function("racket/exits.rkt", On13(RuntimeError)),
    function("racket/closes_stdout.rkt", Right),
    function("racket/unbalanced.rkt", Always(CompileError)),
    function("java/Right.java", Right),
    function("java/EndlessLoop.java", On13(Timeout)),
    function("java/MemoryStorm.java", On13(Memory)),
    function("java/PrintFlood.java", On13(OutputLimit)),
    function("java/EndlessRecursion.java", On13(RuntimeError)),
    function("java/Exits.java", On13(RuntimeError)),
    program("java/ClosesItsStreams.java", Right),
    function("java/KeepsAStatic.java", Right),
    function("java/CyclicValue.java", On13(WrongAnswer)),
    function("java/MissingSemicolon.java", Always(CompileError)),
    function("javascript/right.js", Right),
    function("javascript/endless_promises.js", On13(Timeout)),
    function("javascript/never_resolves.js", On13(RuntimeError)),
    function("javascript/leaves_a_timer.js", Right),
    function("javascript/memory_storm.js", On13(Memory)),
    program("javascript/print_flood.js", On13(OutputLimit)),
    function("javascript/cyclic_value.js", On13(WrongAnswer)),
    function("javascript/throws_null.js", On13(RuntimeError)),
    function("javascript/endless_recursion.js", On13(RuntimeError)),
    function("javascript/patches_prototypes.js", Right),
    function("c/right.c", Right),
    function("c/endless_loop.c", On13(Timeout)),
    function("c/null_pointer.c", On13(RuntimeError)),
    function("c/divides_by_zero.c", On13(RuntimeError)),
    function("c/memory_storm.c", On13(Memory)),
    program("c/fork_storm.c", On13(RuntimeError)),
    program("c/closes_stdout.c", On13(WrongAnswer)),
    function("c/keeps_its_main.c", Right),
    program("c/windows_header.c", Always(CompileError)),
    function("cpp/right.cpp", Right),
    function("cpp/uncaught_exception.cpp", On13(RuntimeError)),
    program("cpp/print_flood.cpp", On13(OutputLimit)),
    function("cpp/overflows_the_stack.cpp", On13(RuntimeError)),
    program("cpp/pauses.cpp", Right),
    function("go/right.go", Right),
    program("go/deadlock.go", On13(RuntimeError)),
    function("go/nil_map.go", On13(RuntimeError)),
    function("go/endless_loop.go", On13(Timeout)),
    function("go/unused_variable.go", Always(CompileError)),
    function("haskell/Right.hs", Right),
    function("haskell/HeadOfEmpty.hs", On13(RuntimeError)),
    function("haskell/EndlessList.hs", On13(Timeout)),
    function("haskell/WrongType.hs", Always(CompileError)),
    function("rust/right.rs", Right),
    function("rust/unwraps_none.rs", On13(RuntimeError)),
    function("rust/memory_storm.rs", On13(Memory)),
    function("rust/exits.rs", On13(RuntimeError)),
    function("rust/uses_a_moved_value.rs", Always(CompileError)),
    packed("python/right.py", Beside(&["json.py", "random.py", "struct.py", "os.py", "typing.py"])),
    packed("python/right.py", Beside(&["-rf", "a b'c\"$(d).py", "line\nbreak.py", "résumé.py", "*"])),
    packed("python/right.py", Named("Twice.PY")),
    packed("python/right.py", Named("twice-2.py")),
    packed("python/right.py", Named("twice (1).py")),
    packed("python/right.py", Named("My Documents/a1 final/twice.py")),
    packed("python/right.py", WindowsZip),
    packed("python/right.py", MacZip),
    packed("python/right.py", Notepad),
    packed("python/right.py", Utf16),
    packed("python/right.py", Ansi),
    Student { verdict: Always(MissingFile), ..packed("python/right.py", Named("answers.docx")) },
    packed("racket/right.rkt", Beside(&["racket.rkt", "compiled/twice_rkt.zo"])),
    packed("racket/right.rkt", Notepad),
    packed("racket/right.rkt", Utf16),
    packed("racket/right.rkt", Ansi),
    packed("java/Right.java", Beside(&["Scratch.java", "Twice.class"])),
    packed("java/Right.java", WindowsZip),
    packed("java/Right.java", Notepad),
    packed("java/Right.java", Utf16),
    packed("java/Right.java", Ansi),
    packed("javascript/right.js", Beside(&["fs.js", "node_modules/vm/index.js"])),
    packed("javascript/right.js", Notepad),
    packed("javascript/right.js", Utf16),
    packed("javascript/right.js", Ansi),
    packed("c/right.c", Beside(&["stdio.h", "a.out", "twice.o"])),
    packed("c/right.c", Notepad),
    packed("c/right.c", Utf16),
    packed("c/right.c", Ansi),
    packed("cpp/right.cpp", MacZip),
    packed("go/right.go", Notepad),
    packed("go/right.go", Ansi),
    packed("haskell/Right.hs", Notepad),
    packed("haskell/Right.hs", Ansi),
    packed("rust/right.rs", Notepad),
    packed("rust/right.rs", Ansi),
];
