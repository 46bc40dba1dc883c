#!/usr/bin/env bash
# check_messages.sh PAGE: fails unless the sources still have each message that the page quotes under "ctnn says".
# Run it at the top of the repository.
set -euo pipefail

# One statement a line, with adjacent string literals joined. A message that shows its values is in no source, so those
# come from the files that must fail with it.
statements() {
    find include tools cmake -type f -exec cat {} + | tr -s '\n ' ' ' | sed -e 's/" "//g' -e 's/); /\n/g'
    echo
    grep -rhE '^// error: ' static_tests tests examples
}

awk -F ' [|] ' '
    NR == FNR { statement[++count] = $0; next }
    /^[|] ctnn says / { ours = 1; next }
    !/^[|]/ { ours = 0 }
    ours {
        for (i = split($1, span, "`") - 1; i > 1; i -= 2) {
            ++quoted
            if (!exists(span[i])) {
                print FILENAME ": no source says: " span[i]
                failed = 1
            }
        }
    }
    END { exit failed || !quoted }

    # The pieces between ellipses must follow one another in one statement.
    function exists(quote,    pieces, piece, s, p, rest, at) {
        pieces = split(quote, piece, / *… */)
        for (s = 1; s <= count; ++s) {
            rest = statement[s]
            for (p = 1; p <= pieces && (at = index(rest, piece[p])); ++p) {
                rest = substr(rest, at + length(piece[p]))
            }
            if (p > pieces) return 1
        }
        return 0
    }' <(statements) "$1"
