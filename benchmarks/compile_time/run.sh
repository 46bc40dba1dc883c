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

printf '%-12s %-9s %10s %10s %7s\n' compiler shape yardstick ctnn ratio
for compiler in "$@"; do
    raised=-fconstexpr-ops-limit=4000000000
    [[ $compiler != *clang* ]] || raised=-fconstexpr-steps=2000000000
    # The shape, then the epochs that take the yardstick and ctnn about a second.
    while read -r in hidden out slow fast; do
        shape=(-DIN="$in" -DHIDDEN="$hidden" -DOUT="$out")
        yardstick=$(rate "$slow" "$compiler" "$raised" "${shape[@]}" yardstick.cpp)
        ours=$(rate "$fast" "$compiler" "${shape[@]}" ctnn.cpp)
        printf '%-12s %-9s %10.0f %10.0f %7.1f\n' "$compiler" "$in-$hidden-$out" "$yardstick" "$ours" \
            "$(awk "BEGIN { print $ours / $yardstick }")"
    done <<'SHAPES'
2 4 2 60 300
4 6 3 30 200
13 7 3 15 120
20 17 5 4 50
64 32 10 1 15
SHAPES
done
echo
for compiler in "$@"; do
    printf '%-12s including ctnn.hpp %5.2f s, training and proving XOR %5.2f s\n' "$compiler" \
        "$(seconds "$compiler" -include ctnn/ctnn.hpp -x c++ /dev/null)" "$(seconds "$compiler" ../../examples/train_and_prove.cpp)"
done
