#!/usr/bin/env bash
# Usage: build.sh OUT [FLAGS OF `maturin build`]
# Builds sep-trace once for this machine, and writes that binary into OUT as a wheel, an archive and an npm package.
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

maturin build --out "$scratch" "$@"
python3 -m zipfile --extract "$scratch"/*.whl "$scratch/wheel"
binary=$(echo "$scratch"/wheel/*.data/scripts/sep-trace*)
chmod +x "$binary"

mv "$scratch"/*.whl "$out"
target=$(rustc --print host-tuple)
tar -czf - LICENSE -C "$(dirname "$binary")" "$(basename "$binary")" > "$out/sep-trace-$target.tar.gz"
node packaging/npm/pack.mjs "$out" "$binary"
node packaging/npm/pack.mjs "$out"
