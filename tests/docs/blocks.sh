#!/usr/bin/env bash
# blocks.sh PAGE KIND: prints the page's fenced blocks of one kind, such as "cpp" or "text output", one after another.
# C++ gets #line, so that the compiler's errors point into the page.
set -euo pipefail

awk -v fence="\`\`\`$2" '
    inside && $0 == "```" { inside = 0 }
    inside { print }
    $0 == fence {
        inside = 1
        if (fence ~ /^```cpp( mistake| header)?$/) printf "#line %d \"%s\"\n", NR + 1, FILENAME
    }' "$1"
