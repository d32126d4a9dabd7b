# shellcheck shell=bash
# Computes a digest of sep-trace's sources. A release publishes its digest, and the action compares that with its own.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

version() {
  tr -d '\r' < "$root/Cargo.toml" | sed -n 's/^version = "\(.*\)"$/\1/p'
}

# Lists the files and folders that the binary is built from.
sources() {
  printf '%s\n' Cargo.toml Cargo.lock
  grep '^include = ' "$root/Cargo.toml" | grep -o '"/[^"]*' | cut -c 3- | grep -v '\.md$'
}

# Hashes each line with its file name and line number, so that CRLF line ends make no difference.
sources_digest() (
  export LC_ALL=C
  cd "$root" || exit
  sources | xargs -I {} find {} -type f | sort | tr '\n' '\0' | xargs -0 grep -aHn '' | tr -d '\r' | sha256
)
