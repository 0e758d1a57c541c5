#!/bin/sh
# Gradescope runs this once, as root, when it builds the image.
set -eu
source=$(cd "$(dirname "$0")" && pwd)

updated=
# need CHECK PACKAGE...: installs the packages, unless the shell command CHECK succeeds.
need() {
    sh -c "$1" >/dev/null 2>&1 && return
    shift
    [ -n "$updated" ] || apt-get update
    updated=yes
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

@NEEDS@
# Some tools drop modes when they unpack a zip.
(cd "$source" && xargs -0 chmod +x -- <executables)

if [ -f "$source/course-setup" ]; then
    "$source/course-setup"
fi

# Fail now, rather than for each student, if the binary or the suite does not work in this image.
"$source/runtests" explain --quiet "$source"/@ASSIGNMENT@

# Each submission gets a new container, so what a language builds once is built into the image. If the
# sandbox cannot start during a build, it is built for each submission instead.
export XDG_CACHE_HOME="$source/cache"
languages="@WARM@"
for language in $languages; do
    "$source/runtests" doctor "$language" || true
done
