#!/usr/bin/env bash
# per_target.sh NM OBJECT TARGET: fails if the object has an inline function of ctnn whose name lacks the target's.
# Implicit constructors cannot carry that name, and only clear memory.
set -euo pipefail

ours=$("$1" "$2" | grep -E ' W _Z+NK?4ctnn')
! grep -v "$3" <<<"$ours" | grep -Ev 'C[12]Ev$'
