#!/usr/bin/env bash
# Usage: checksums.sh FOLDER
# Writes the two files that the GitHub action needs in a release: SOURCES, a hash of the source code, and SHA256SUMS.
set -euo pipefail
# shellcheck source=action/sources.sh
source "$(dirname "$0")/../action/sources.sh"
cd "$1"
sources_digest > SOURCES
for file in sep[-_]trace* SOURCES; do echo "$(sha256 < "$file")  $file"; done > SHA256SUMS
