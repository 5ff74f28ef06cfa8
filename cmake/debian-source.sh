#!/usr/bin/env bash
# Usage: debian-source.sh PACKAGE FOLDER
# Unpacks a source package into FOLDER. It needs no root: apt gets lists of its own, for a moment.
set -euo pipefail
shopt -s nullglob

package=$1
folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p parts lists/partial cache

# The lists of the distribution itself, asking for sources in place of binaries.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    if [[ -f $list ]]; then
        sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
    fi
done
options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$scratch/parts"
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache")

if ! {
    apt-get "${options[@]}" update &&
        apt-get "${options[@]}" source --download-only "$package" &&
        dpkg-source --no-copy --extract ./*.dsc unpacked
} >log 2>&1; then
    cat log >&2
    exit 1
fi
mkdir -p "$(dirname "$folder")"
mv unpacked "$folder"
