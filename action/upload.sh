#!/usr/bin/env bash
# Makes the upload action's artifact: a redacted copy of the results, and a label that says whose they are.
# Each input is in the variable of its name, and `path` is in FOLDER.
# shellcheck disable=SC2153 # NAME, SOURCE and FOLDER are inputs, and not misspelled local names.
set -euo pipefail
fail() { echo "::error::$1" && exit 1; }

read -r -d '' name <<< "$NAME" || true
read -r source <<< "$SOURCE"
folder=${FOLDER//\\//}
[[ -n $name && $name != *[\":\<\>\|\*\?\\/$'\r\n']* ]] || fail "\`name\` must be one line, with none of \" : < > | * ? \\ /"
[[ $REVISION =~ ^([A-Za-z0-9_][A-Za-z0-9_.+-]*)?$ ]] || fail "\`revision\` must be a name such as 2025-11-25 or draft"
[[ $CONTROL =~ ^(empty|broken)?$ ]] || fail "\`control\` must be empty or broken"
[[ ! -e $folder || -d $folder ]] || fail "\`path\` must be a folder"

copy=$(mktemp -d "$RUNNER_TEMP/sep-trace-upload-XXXXXX")
if [ -d "$folder" ]; then
  "$RUNNER_TEMP/sep-trace/bin/sep-trace" redact -- "$folder" "$copy/$REVISION"
else
  echo "::warning::\`path\` does not exist, so the artifact holds no results"
fi

# A clone URL may have credentials before its host.
if [[ $source =~ ^(.*://)[^/]*@(.*)$ ]]; then source=${BASH_REMATCH[1]}${BASH_REMATCH[2]}; fi
printf '%s\n' "$name" "$source" ${CONTROL:+"$CONTROL"} > "$copy/sep-trace-results.txt"
printf '%s\n' "folder=$copy" "artifact=sep-trace-results-${CONTROL:+$CONTROL-control-}$name${REVISION:+--$REVISION}" >> "$GITHUB_OUTPUT"
