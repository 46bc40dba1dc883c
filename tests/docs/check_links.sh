#!/usr/bin/env bash
# check_links.sh PAGE...: fails unless each relative link, its heading, and each path in backquotes exists.
# Run it at the top of the repository.
set -euo pipefail

status=0
broken() {
    echo "$page: there is no $1" >&2
    status=1
}

prose() { awk '/^```/ { inside = !inside; next } !inside' "$1"; }
anchors() { prose "$1" | sed -nE 's/^#+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'; }

# A path starts at the top or among the headers. Those that start elsewhere belong to a build or to a user.
tops=$(find . include include/ctnn -mindepth 1 -maxdepth 1 -type d ! -name 'build*' ! -name '.*' -printf '%f|')

for page; do
    while IFS='#' read -r file heading; do
        target=$(dirname "$page")/${file:-$(basename "$page")}
        if [[ ! -e $target ]] || { [[ -n $heading ]] && ! grep -qxF "$heading" <(anchors "$target"); }; then
            broken "$file${heading:+#$heading}"
        fi
    done < <(prose "$page" | grep -oP '\]\(\K[^):]+(?=\))')

    while read -r path; do
        [[ -e $path || -e include/$path || -e include/ctnn/$path ]] || broken "$path"
    done < <(prose "$page" | grep -oP "\`<?\\K(${tops%|})/[\\w./-]*")
done
exit $status
