#!/usr/bin/env bash
# Usage: try.sh PACKAGES PROJECT [FLAGS OF `sep-trace build`]
# Installs each package that build.sh wrote into an empty folder, with no Rust on the PATH and no registry, and builds
# PROJECT with it. Each must write the same manifest and site.
set -euo pipefail
packages=$(cd "$1" && pwd)
project=$(cd "$2" && pwd)
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export UV_CACHE_DIR="$scratch/uv-cache" npm_config_cache="$scratch/npm-cache" npm_config_update_notifier=false

IFS=: read -ra folders <<< "$PATH"
PATH=$(for folder in "${folders[@]}"; do [ -x "$folder/cargo" ] || [ -x "$folder/rustc" ] || printf '%s:' "$folder"; done)
PATH=${PATH%:}

mkdir "$scratch/archive" "$scratch/npm"
tar -xzf - -C "$scratch/archive" < "$(echo "$packages"/*.tar.gz)"

# Install only the launcher. npm must add the binary as an optional dependency, from the file in the override.
cd "$scratch/npm"
cp "$packages"/sep-trace-[0-9]*.tgz launcher.tgz
cp "$packages"/sep-trace-[a-z]*.tgz binary.tgz
node --print 'JSON.stringify({
  overrides: { ["@sep-trace/" + process.platform + "-" + process.arch]: "file:" + path.resolve("binary.tgz") },
})' > package.json
npm install --offline --ignore-scripts --no-audit --no-fund ./launcher.tgz

from_archive() { "$scratch/archive/sep-trace" "$@"; }
from_npm() { npx --offline --prefix "$scratch/npm" sep-trace "$@"; }
from_wheel() { uvx --quiet --offline --no-config --no-index --find-links "$packages" sep-trace "$@"; }

cd "$project"
for from in from_archive from_npm from_wheel; do
  echo "$from: $("$from" --version)"
  "$from" build --manifest "$scratch/$from/traceability.json" --out "$scratch/$from/site" "$@"
  test -s "$scratch/$from/site/index.html"
  diff -r "$scratch/from_archive" "$scratch/$from"
  status=0
  "$from" check --config "no such file" 2> /dev/null || status=$?
  test "$status" = 2
done
