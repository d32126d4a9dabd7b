#!/usr/bin/env bash
# Usage: checksums.sh FOLDER
# Adds what the action asks of a release: SOURCES, the digest of what it was built from, and SHA256SUMS.
set -euo pipefail
# shellcheck source=action/sources.sh
source "$(dirname "$0")/../action/sources.sh"
cd "$1"
sources_digest > SOURCES
for file in sep[-_]trace* SOURCES; do echo "$(sha256 < "$file")  $file"; done > SHA256SUMS
