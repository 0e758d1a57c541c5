#!/bin/sh
# Usage: library.sh GO PACKAGE...
# Leaves the driver, these standard packages, an importcfg that lists them, and facts about Go.
set -eu
go=$1
shift
export CGO_ENABLED=0 GOTOOLCHAIN=local GO111MODULE=off GOCACHE="$TMPDIR/cache"
"$go" env GOROOT GOTOOLDIR GOVERSION GOARCH >facts
{ read -r root && read -r tools; } <facts

# Before 1.20 the packages come built, and any flag would have them built again.
[ -d "$root/pkg/${tools##*/}" ] || export GOFLAGS=-gcflags=all=-dwarf=false
"$go" list "$@" >"$TMPDIR/wanted"
# Until a command ends it holds two copies of what it has built, which for the whole library at
# once would nearly fill the scratch space.
xargs -n 50 "$go" list -export -deps -f '{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}' \
    <"$TMPDIR/wanted" >"$TMPDIR/built"
sort -u -o "$TMPDIR/built" "$TMPDIR/built"
while read -r package archive; do
    case $archive in "$GOCACHE"/*)
        mv "$archive" .
        archive=./${archive##*/}
        ;;
    esac
    echo "packagefile $package=$archive"
done <"$TMPDIR/built" >importcfg

"$tools/compile" -p runtests/driver -importcfg importcfg -dwarf=false -pack -o driver.a driver.go
echo "packagefile runtests/driver=./driver.a" >>importcfg
