#!/bin/sh
# Usage: package.sh GHC WAY
# Builds the driver as a package, which `ghc --make` takes on trust instead of compiling it again.
set -eu
"$1" -v0 -package-env - "$2" -this-unit-id runtests-driver -c RuntestsDriver.hs
[ "$2" != -dynamic ] || mv RuntestsDriver.hi RuntestsDriver.dyn_hi
mkdir db
cat >db/runtests-driver.conf <<'END'
name: runtests-driver
version: 1
id: runtests-driver
key: runtests-driver
exposed: True
exposed-modules: RuntestsDriver
import-dirs: ${pkgroot}
END
ghc=$(readlink -f "$1")
name=${ghc##*/}
"${ghc%/*}/${name%ghc*}ghc-pkg${name##*ghc}" recache --package-db db
