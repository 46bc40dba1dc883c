#!/usr/bin/env bash
# run.sh [CHAPTER...]: what the guide's programs cost to compile, as the tables that its chapters show.
# Each row is a chapter's own program, with a few lines added where it compares forms.
set -euo pipefail
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# row LABEL [CODE]: the least CPU time of three compilations, and that one's peak memory.
row() {
    { tests/docs/blocks.sh "$page" cpp && echo "${2:-}"; } >"$scratch/program.cpp"
    printf '| %s |' "$1"
    for compiler in g++ clang++-19; do
        for _ in 1 2 3; do
            command time -f '%U %S %M' -o "$scratch/time" \
                "$compiler" -std=c++20 -Iinclude -c "$scratch/program.cpp" -o "$scratch/program.o"
            awk '{ printf " %.2f s, %.0f MB |\n", $1 + $2, $3 / 1024 }' "$scratch/time"
        done | sort -n | awk 'NR == 1 { printf "%s", $0 }'
    done
    echo
}

# repeated COUNT TEXT: the text so many times, with @ standing for 1, 2, 3...
repeated() { for ((i = 1; i <= $1; ++i)); do printf '%s' "${2//@/$i}"; done; }

chapter_1() { :; }

chapter_2() {
    local widths
    widths="$(repeated 200 '4, ')4"
    row 'Plus 200 layers, peeled' "static_assert(nested<$widths>{}({})[0] == 0);"
    row 'Plus 200 layers, expanded' "static_assert(network<$widths>{}({})[0] == 0);"
}

chapter_3() {
    local layers
    layers="hana::tuple_t<$(repeated 99 'dense<@>, ')dense<100>>"
    row "Plus 100 layers by \`scan_left\`" "auto all = hana::scan_left($layers, hana::type_c<input<4>>, connect);"
    row "Plus 100 layers by \`fold_left\` into a chain" "decltype(hana::fold_left($layers, first, extend)) all;"
}

chapter_4() {
    row 'Plus 1,000 more epochs' "$(repeated 10 'constexpr network again_@ = trained(94 + @ + (@ > 5));')"
}

chapter_5() {
    for form in series reduction; do
        row "Plus 4,000 calls of \`exp_by_$form\`" "static_assert([] {
            for (float x = 0; x < 4000; ++x) { exp_by_$form(x / 1000); }
            return true; }());"
    done
}

# GCC may remember a call's result, so each gets other arguments.
chapter_6() {
    for call in 'with_calls({@})' 'with_loops({@})' 'with_folds({@}, inputs)' 'with_lanes({@}, inputs)'; do
        row "Plus 500 calls of \`${call%(*}\`" "$(repeated 500 "static_assert(${call}[1] == @);")"
    done
}

chapter_7() {
    local job='constexpr series long_job{.terms = 2000000};' end='static_assert(finished<long_job>().done());'
    row 'Plus 40 stages as templates alone' "$job $end"
    row 'Plus 40 stages with a function after each' \
        "$job $(repeated 40 'static_assert(stage<long_job, @>.added > 0); inline void after_@() {} ') $end"
}

chapter_8() {
    row 'Plus 1,000 checks that pass' "void checks() { $(repeated 1000 'refuse_if_any<check_inputs(@, @)>();') }"
}

chapter_9() {
    row 'Plus a claim of 100 comparisons' \
        "static_assert(prove($(repeated 99 'out > 0.1F / @ && ') out > 0.7F, corner, 8) == verdict::holds);"
}

chapter_10() { :; }

(($#)) || set -- {1..10}
for chapter; do
    page=$(echo "docs/guide/$(printf %02d "$chapter")"-*.md)
    printf '%s\n\n| | g++ 12 | clang 19 |\n|---|---|---|\n' "$page"
    row 'The program'
    "chapter_$chapter"
    echo
done
