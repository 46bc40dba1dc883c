#!/usr/bin/env bash
# check_page.sh output PAGE PROGRAM | mistake PAGE COMPILER [FLAG...] | excerpt PAGE HEADER
# Compares what a page shows with what happens. CMakeLists.txt describes the kinds of block.
set -euo pipefail

page=$2
blocks() { "$(dirname "$0")/blocks.sh" "$page" "$1"; }
fail() {
    printf '%s: %s\n%s\n' "$page" "$1" "$2" >&2
    exit 1
}

check_output() {
    local printed shown pattern
    printed=$("$1")
    shown=$(blocks 'text output')
    pattern=$(sed -e 's/[][\\*?(]/\\&/g' -e 's/…/*/g' <<<"$shown")
    # shellcheck disable=SC2053 # It is meant as a pattern.
    [[ -z $shown || $printed == $pattern ]] || fail 'its program prints this instead:' "$printed"
}

check_mistake() {
    local said
    if said=$({ blocks cpp && blocks 'cpp mistake'; } | "$@" -std=c++20 -fsyntax-only -xc++ - 2>&1); then
        fail 'its mistake compiles' ''
    fi
    # Clang 19 gets a sentence in pieces.
    said=$(sed -E 's/"\}, [a-z:]*words<[0-9]+>\{"/ /g' <<<"$said")
    grep -qFf <(blocks 'text error' | grep .) <<<"$said" || fail 'the compiler says this instead:' "$said"
}

check_excerpt() {
    local missing
    [[ -s $1 ]] || fail 'this header was not generated:' "$1"
    missing=$(blocks 'cpp excerpt' | grep -vxE ' *// \.\.\.' | grep -vxFf "$1" || true)
    [[ -z $missing ]] || fail "$1 lacks these lines:" "$missing"
}

"check_$1" "${@:3}"
