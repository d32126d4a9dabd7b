#!/usr/bin/env bash
# Installs the released binary, if there is one for these very sources and this runner.
set -euo pipefail
# shellcheck source=action/sources.sh
source "$(dirname "$0")/sources.sh"
digest=$(sources_digest)
version=$(version)
release="$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$version"

# A build may need the C library of the image that made it.
echo "key=sep-trace-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-other}-$digest" >> "$GITHUB_OUTPUT"
echo "$RUNNER_TEMP/sep-trace/bin" >> "$GITHUB_PATH"
mkdir -p "$RUNNER_TEMP/sep-trace/bin"
# Only relative paths from here on: tar takes the drive of a Windows path for a host.
cd "$RUNNER_TEMP/sep-trace"

installed() { echo "installed=true" >> "$GITHUB_OUTPUT" && exit 0; }
compile_since() { echo "Building from source, since $1." && exit 0; }
fail() { echo "::error::$1" && exit 1; }

# Prints the HTTP status, which is 000 when there is no whole answer.
fetch() {
  local status
  status=$(curl --disable --silent --show-error --location --proto-redir "=https,${release%%:*}" --retry 3 \
    --connect-timeout 20 --max-time 300 --write-out '%{http_code}' --output "$1" "$release/$1") || status=000
  echo "$status"
}

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64 | Windows-ARM64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
archive="sep-trace-$target.tar.gz"

if [ "$(cat bin/SOURCES 2> /dev/null)" = "$digest" ]; then installed; fi
rm -f bin/*
[ "$COMPILE" != true ] || compile_since "the input \`compile\` is true"
[ -n "$REPOSITORY" ] || compile_since "this copy of the action names no \`repository\`"
[[ $REPOSITORY =~ ^[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+$ ]] || fail "\`repository\` must be OWNER/REPO"
[ -n "$target" ] || compile_since "no binary is released for $RUNNER_OS on $RUNNER_ARCH"

status=$(fetch SOURCES)
[ "$status" != 404 ] || compile_since "$REPOSITORY has no public release v$version"
if [ "$status" != 200 ]; then
  echo "::warning::cannot tell whether there is a release: $release/SOURCES gave the status $status"
  compile_since "the release is out of reach"
fi
[ "$(cat SOURCES)" = "$digest" ] || compile_since "the release v$version was made from other sources"

# The release is the right one, so from here on a fault is the release's, and somebody should see it.
[ "$(fetch SHA256SUMS)" = 200 ] || fail "cannot download $release/SHA256SUMS"
expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
[ -n "$expected" ] || compile_since "the release v$version has no $archive"
[ "$(fetch "$archive")" = 200 ] || fail "cannot download $release/$archive"
[ "$(sha256 < "$archive")" = "$expected" ] || fail "$release/$archive does not have the checksum that SHA256SUMS gives"

tar -xzf "$archive" -C bin
bin/sep-trace --version || compile_since "the released binary does not run on this system"
echo "$digest" > bin/SOURCES
installed
