//! Haskell as students and staff write it.

use super::sheet::Sheet;
use crate::support::{have, mark, refused};

#[test]
fn functions() {
    if !have("ghc") {
        return;
    }
    let (int, four) = ("(int) int", "(case (2) 4)");
    Sheet::new("hs")
        .question("windows", "passed", "\u{feff}{-# LANGUAGE LambdaCase #-}\r\n-- Mine.\r\n  import Debug.Trace\r\n  f :: Integer -> Integer\r\n  f = \\case n -> trace \"é\" (2 * n)\r\n  main = print (f 1)\r\n")
        .cases(int, four)
        .question("unexported", "passed", "module Mine\n  ( g\n  ) where\nimport Util\ng, reverse :: Int -> Int\ng = id\nreverse = twice")
        .beside("Util.hs", "module Util where\ntwice n = 2 * n")
        .beside("Broken.hs", "module Broken where\n(")
        .cases(int, "(case (2) 4 (function reverse))")
        .question("point-free", "passed", "f = sum")
        .cases("((list int)) int", "(case ((1 3)) 4)")
        .question("defaulted", "passed", "two = 2\nf n = two * n")
        .cases(int, four)
        .question("polymorphic", "passed", "f :: Ord a => [a] -> Either String (a, Integer)\nf [] = Left \"empty\"\nf xs = Right (maximum xs, 1)")
        .cases("((list string)) (tuple string int)", "(case ((\"a\" \"b\")) (\"b\" 1)) (case (()) (raises))")
        .question("effect", "passed", "module Main (main) where\nf :: Int -> IO Int\nf n = print n >> return 4\nmain = f 1")
        .cases(int, four)
        .options("(flags -Wall -Werror -Wno-missing-signatures)")
        .question("literate", "passed", "")
        .beside("B.lhs", "Doubling (by two.\n\n> f :: Int -> Int\n\nSo:\n\n> f n = 2 * n\n")
        .options("(loadcode \"literate/B.lhs\")")
        .cases(int, four)
        .question("json", "passed", "import Data.List\nf :: [Int] -> [Int]\nf = sort")
        .sorts("[Int]", 2)
        .question("lazy", "runtime-error", "f :: Int -> [Int]\nf n = [n, error \"late\"]")
        .cases("(int) (list int)", "(case (1) (1 2))")
        .says(&["late", "a.hs:2"])
        .question("own-equality", "missing-function", "data T = T\ninstance Eq T where _ == _ = True\nf :: Int -> T\nf _ = T")
        .cases(int, four)
        .says(&["f :: Int -> Int", "f :: Int -> T", "a.hs:3"])
        .question("signature", "missing-function", "f :: String -> Int\nf _ = 4")
        .cases(int, four)
        .question("typo", "compile-error", "-- One.\nf :: Int -> Int\nf n = m")
        .cases(int, four)
        .says(&["typo/a.hs:3:7", "f n = m"])
        .question("hog", "memory", "f :: Int -> Int\nf n = let xs = [n .. 20000000] in length xs + sum xs")
        .cases(int, four)
        .options("(memory 64)")
        .check();
}

#[test]
fn programs_and_staff_mains() {
    if !have("ghc") {
        return;
    }
    let imports = "import Control.Monad\nimport System.Exit (exitFailure)\nimport A\ncheck ok = unless ok exitFailure\nmain = check (f 2 == 4)";
    let exits = "module Main where\nimport qualified System.Exit as E\nmain :: IO ()\nmain = if f 2 == 4 then E.exitSuccess else E.exitWith (E.ExitFailure 1)";
    Sheet::new("haskell")
        .question("modules", "passed", "module Mine where\nimport System.Environment\nimport Text.Shout\nmain = getArgs >>= putStrLn . shout . unwords")
        .beside("Text/Shout.hs", "module Text.Shout where\nshout = (++ \"é\")")
        .options("(args +RTS -s)")
        .with("output", "+RTS -sé")
        .question("flags", "compile-error", "main = return ()")
        .options("(flags -Wall -Werror)")
        .with("output", "")
        .question("imported", "passed", "check = 4\nf _ = check\nmain = undefined")
        .staff(imports)
        .question("wrong", "runtime-error", "module A where\nf _ = 5")
        .staff(imports)
        .question("staff-exits", "passed", "module Main (main) where\nf _ = 4\nmain = print 1")
        .staff(exits)
        .question("student-exits", "runtime-error", "import System.Exit\nimport System.IO.Unsafe\nf :: Int -> Int\nf _ = unsafePerformIO exitSuccess")
        .staff(exits)
        .question("exits-lazily", "runtime-error", "import Control.Exception\nimport System.Exit\nf :: Int -> Bool\nf _ = throw ExitSuccess")
        .staff("import System.Exit\nmain = exitWith (if f 2 then ExitSuccess else ExitFailure 1)")
        .question("staff-broken", "suite", "f _ = 4")
        .staff("main = print (f 2\nx = ]")
        .check();
}

#[test]
fn neither_the_driver_nor_a_library_can_be_turned() {
    if !have("ghc") {
        return;
    }
    let main = "import Control.Monad\nimport A\nmain = unless (f 2 == 4) (fail \"wrong\")";
    let suite = [("in/options.ss", "(language haskell) (loadcode \"A.hs\")"), ("in/t/test.hs", main)];
    let fake = (
        "Control/Monad.hs",
        "module Control.Monad where\nunless :: Bool -> IO () -> IO ()\nunless _ _ = return ()",
    );
    mark(&suite, &[("A.hs", "f _ = 5"), fake]).says("t", &["would replace"]);
    mark(&suite, &[("A.hs", "import RuntestsDriver\nf _ = 4")]).says("t", &["reserved"]);
}

#[test]
fn nothing_changes_in_place() {
    let options = "(language haskell) (signature ((list int)) void) (in-place #t)";
    refused(&[("in/options.ss", options), ("in/t/cases.ss", "(case (()) ())")], &["in place"]);
}

#[test]
fn an_own_main_needs_no_signature() {
    if !have("ghc") {
        return;
    }
    let suite = [
        ("in/options.ss", "(language haskell) (function f) (signature (int) int)"),
        ("in/t/cases.ss", "(case (1) 1)"),
    ];
    for code in
        ["main = return ()\nf n = n", "module Main where\n  f n = n\n  main = do pure 1\n            pure 2"]
    {
        crate::support::mark(&suite, &[("a.hs", code)]).are(&[("t", "passed")]);
    }
}
