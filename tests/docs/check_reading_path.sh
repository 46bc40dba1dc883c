#!/usr/bin/env bash
# check_reading_path.sh PAGE: fails unless the files of the page's reading path exist, are plain C++, and come to about
# as many lines as it says. Run it at the top of the repository.
set -euo pipefail

page=$1
fail() {
    echo "$page: $1" >&2
    exit 1
}

section=$(awk '/^## / { inside = $0 == "## A reading path" } inside' "$page")
mapfile -t files < <(grep -oP '^\| \x60\K[^\x60]+' <<<"$section")
stated=$(grep -oP 'about \K[\d,]+(?= lines)' <<<"$section" | tr -d ,) || fail 'it states no length for its reading path'
((${#files[@]} > 0)) || fail 'its reading path names no file'

for file in "${files[@]}"; do
    [[ -f $file ]] || fail "there is no $file"
done

machine='\b(asm|__asm|__asm__)\b|^\s*#\s*(if|elif)|intrin\.h|arm_\w+\.h|\b_mm\d*_|\bv\w+_[fsu](8|16|32|64)\b'
machine+='|__builtin_(ia32|arm|aarch64|neon|shuffle|convertvector)|vector_size'
if grep -nHP "$machine" "${files[@]}" >&2; then
    fail 'its reading path holds asm, an intrinsic or an #if'
fi

lines=$(cat "${files[@]}" | wc -l)
((10 * lines >= 9 * stated && 10 * lines <= 11 * stated)) || fail "its reading path has $lines lines, not about $stated"
