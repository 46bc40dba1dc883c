#!/usr/bin/env bash
# Per-sample training steps a second inside each compiler: ctnn beside the yardstick, which is textbook constexpr code.
# Each rate comes from the difference in processor time between a long and a short run, the best of three of each.
# Usage: run.sh [COMPILER...]
set -euo pipefail
cd "$(dirname "$0")"
(($#)) || set -- g++ clang++-19
rows=20

# seconds COMMAND...
seconds() {
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3; do
        { time "$@" -std=c++20 -I../../include -c -o /dev/null; } 2>&1
    done | awk '{ t = $1 + $2; if (NR == 1 || t < best) best = t } END { print best }'
}

# rate EPOCHS COMMAND...
rate() {
    local short long
    short=$(seconds "${@:2}" -DROWS=$rows -DEPOCHS=1)
    long=$(seconds "${@:2}" -DROWS=$rows -DEPOCHS=$(($1 + 1)))
    awk "BEGIN { print $1 * $rows / ($long - $short) }"
}

printf '%-12s %-18s %10s %10s %7s\n' compiler network yardstick ctnn ratio
for compiler in "$@"; do
    raised=-fconstexpr-ops-limit=4000000000
    [[ $compiler != *clang* ]] || raised=-fconstexpr-steps=2000000000
    # The shape, ctnn's activation, and the epochs that take each side about a second. The yardstick has only sigmoids.
    while read -r in hidden out activation slow fast; do
        shape=(-DIN="$in" -DHIDDEN="$hidden" -DOUT="$out")
        yardstick=$(rate "$slow" "$compiler" "$raised" "${shape[@]}" yardstick.cpp)
        ours=$(rate "$fast" "$compiler" "${shape[@]}" -DACTIVATION="$activation" ctnn.cpp)
        printf '%-12s %-18s %10.0f %10.0f %7.1f\n' "$compiler" "$in-$hidden-$out $activation" "$yardstick" "$ours" \
            "$(awk "BEGIN { print $ours / $yardstick }")"
    done <<'SHAPES'
2 4 2 sigmoid 60 400
4 6 3 sigmoid 30 250
4 6 3 relu 30 300
4 6 3 gelu 30 100
13 7 3 sigmoid 15 150
20 17 5 sigmoid 4 50
64 32 10 sigmoid 1 15
SHAPES
done
echo
example=$(mktemp --suffix .cpp)
trap 'rm "$example"' EXIT
awk '/^```/ && n++ == 1 { exit } n && !/^```/' ../../README.md >"$example"
for compiler in "$@"; do
    printf "%-12s including ctnn.hpp %5.2f s, the README's example %5.2f s\n" "$compiler" \
        "$(seconds "$compiler" -include ctnn/ctnn.hpp -x c++ /dev/null)" "$(seconds "$compiler" "$example")"
done
