#!/usr/bin/env bash
# check_reference.sh PAGE CLANG [FLAG...]: fails unless the page's tables list every public name, list none that is gone,
# and give for each a file that mentions it. Run it at the top of the repository.
set -euo pipefail

page=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
find include/ctnn -name '*.hpp' -printf '#include <ctnn/%P>\n' >"$scratch/headers.hpp"
grep -rhoP '^namespace \K[\w: ]+' include | grep -oP '\w+' | sort -u >"$scratch/namespaces"
compile=("${@:2}" -std=c++20 -Iinclude -include "$scratch/headers.hpp")
"${compile[@]}" -E -P -xc++ - <<<CTNN_TARGET | tail -n 1 >"$scratch/target"

# names_in PREFIX: what Clang would offer an editor after "ctnn::PREFIX", and so on in each public namespace.
names_in() {
    local name
    printf 'ctnn::%s\n' "$1" >"$scratch/ask.cpp"
    "${compile[@]}" -fsyntax-only -Xclang "-code-completion-at=$scratch/ask.cpp:1:$((${#1} + 7))" "$scratch/ask.cpp" |
        sed -nE 's/^COMPLETION: (\w+) : .*/\1/p' | grep -vxFf "$scratch/target" | sort -u | while read -r name; do
        if ! grep -qxF "$name" "$scratch/namespaces"; then
            echo "$1$name"
        elif [[ ! $name =~ ^(detail|definitions|kernels)$ && $1 != io:: ]]; then
            names_in "$1$name::"
        fi
    done
}

macros() { "${compile[@]}" -dM -E -xc++ /dev/null | grep -oP '^#define \KCTNN_(?!DETAIL_)\w+'; }

# Those of the files that the installed package includes.
cmake_functions() {
    sed -nE 's|^include\(".*/(\w+\.cmake)"\)$|cmake/\1|p' cmake/ctnn-config.cmake |
        xargs grep -hoP '^function\(\Kctnn_\w+'
}

{ names_in '' && macros && cmake_functions; } | sort -u >"$scratch/declared"

# "NAME FILE" for each signature in the first cell of a row.
awk -F ' [|] ' '/^[|] `/ {
    split($NF, file, "`")
    for (i = split($1, span, "`") - 1; i > 1; i -= 2) {
        match(span[i], /^[A-Za-z0-9_:]+/)
        print substr(span[i], 1, RLENGTH), file[2]
    }
}' "$page" >"$scratch/rows"
cut -d ' ' -f 1 "$scratch/rows" | sort -u >"$scratch/listed"

{
    # The rest of meta and io is internal.
    comm -23 "$scratch/declared" "$scratch/listed" | sed -E '/^(meta|io)::/d; s/$/ is public, but has no row/'
    comm -13 "$scratch/declared" "$scratch/listed" | sed 's/$/ has a row, but is not declared/'
    while read -r name file; do
        grep -qsw "${name##*::}" "include/ctnn/$file" "$file" || echo "$name is not in $file"
    done <"$scratch/rows"
} >"$scratch/faults"

sed "s|^|$page: |" "$scratch/faults"
[[ ! -s $scratch/faults ]]
