#!/usr/bin/env bash
# The pictures in the manual are the ones that the examples write.
# Usage: committed.sh COMMITTED_FOLDER SCRATCH_FOLDER EXAMPLE...
set -euo pipefail
committed=$1 scratch=$2
shift 2

rm -rf "$scratch"
for example in "$@"; do
    "$example" "$scratch" >/dev/null
done
if ! diff --brief --exclude='*.html' "$committed" "$scratch"; then
    echo "If the change is meant, look at the new pictures, then: cp $scratch/*.svg $committed" >&2
    exit 1
fi
