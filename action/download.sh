#!/usr/bin/env bash
# Installs the released binary, if one was built from exactly these sources for this runner's platform.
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
build_from_source_because() { echo "Building from source, since $1." && exit 0; }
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
[ "$COMPILE" != true ] || build_from_source_because "the input \`compile\` is true"
[ -n "$REPOSITORY" ] || build_from_source_because "this copy of the action names no \`repository\`"
[[ $REPOSITORY =~ ^[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+$ ]] || fail "\`repository\` must be OWNER/REPO"
[ -n "$target" ] || build_from_source_because "no binary is released for $RUNNER_OS on $RUNNER_ARCH"

status=$(fetch SOURCES)
[ "$status" != 404 ] || build_from_source_because "$REPOSITORY has no public release v$version"
if [ "$status" != 200 ]; then
  echo "::warning::cannot tell whether there is a release: $release/SOURCES gave the status $status"
  build_from_source_because "the release is out of reach"
fi
[ "$(cat SOURCES)" = "$digest" ] || build_from_source_because "the release v$version was made from other sources"

# This is the right release. From here on a problem means that the release is broken, so the step fails.
[ "$(fetch SHA256SUMS)" = 200 ] || fail "cannot download $release/SHA256SUMS"
expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
[ -n "$expected" ] || build_from_source_because "the release v$version has no $archive"
[ "$(fetch "$archive")" = 200 ] || fail "cannot download $release/$archive"
[ "$(sha256 < "$archive")" = "$expected" ] || fail "$release/$archive does not have the checksum that SHA256SUMS gives"

tar -xzf "$archive" -C bin
bin/sep-trace --version || build_from_source_because "the released binary does not run on this system"
echo "$digest" > bin/SOURCES
installed
