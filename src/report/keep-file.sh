#!/bin/sh
# keepFile FILE [MAXLINES] [-f], and printFile, which looks for FILE in the submission.
# Each call leaves a numbered directory under kept/, which runtests reads afterwards.
set -eu
me=${0##*/} file='' lines='' fold=''
usage() {
    echo "usage: $me FILE [MAXLINES] [-f]" >&2
    exit 2
}
for word; do
    if [ "$word" = -f ]; then
        fold=f
    elif [ -z "$file" ]; then
        file=$word
    else
        case $word in '' | *[!0-9]*) usage ;; esac
        lines=$word
    fi
done
[ -n "$file" ] || usage

name=$file
case $me:$file in
*:/*) name=${file##*/} ;;
printFile:*) file=${submitdir:?}/$file ;;
esac

kept=${0%/*}/../kept
number=$(($(find "$kept" -mindepth 1 -maxdepth 1 | wc -l) + 1000000))
until mkdir "$kept/$number" 2>/dev/null; do
    [ -d "$kept/$number" ] || exit 1
    number=$((number + 1))
done
printf '%s\n%s\n%s\n%s' "$me" "$lines" "$fold" "$name" >"$kept/$number/request"
# A file that is not there is the student's omission, so it is reported and is no failure.
if [ -f "$file" ]; then cat <"$file" >"$kept/$number/content"; fi
