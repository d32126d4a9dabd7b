#!/usr/bin/env bash
# Builds the action's own sources, unless the cache has given a binary that runs here.
set -euo pipefail
# shellcheck source=action/sources.sh
source "$(dirname "$0")/sources.sh"
cd "$RUNNER_TEMP/sep-trace"
if [ -f bin/SOURCES ] && bin/sep-trace --version; then exit 0; fi
if ! command -v cargo > /dev/null; then
  echo "::error::sep-trace must be compiled here, and there is no cargo: install Rust, or use the action at a release"
  exit 1
fi

# A copy, because the action may lie in the caller's checkout, whose toolchain file and cargo settings would then apply.
rm -rf source && mkdir source
sources | while read -r name; do mkdir -p "source/$(dirname "$name")" && cp -R "$root/$name" "source/$name"; done
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET
cargo install --locked --force --no-track --path source --root . --target-dir target
sources_digest > bin/SOURCES
