#!/usr/bin/env bash
# Runs one command of the action. Each input is in the variable of its name.
set -eo pipefail
sep_trace() { "$RUNNER_TEMP/sep-trace/bin/sep-trace" "$@"; }
fail() { echo "::error::$1" && exit 2; }
output() { echo "$1=$2" >> "$GITHUB_OUTPUT"; }

scratch=$(mktemp -d "$RUNNER_TEMP/sep-trace-run-XXXXXX")
report=$scratch/report.md

inputs=(${CONFIG:+"--config=$CONFIG"} ${ARTIFACTS:+"--artifacts=$ARTIFACTS"} ${SETS:+"--sets=$SETS"} ${LEG:+"--leg=$LEG"})
while read -r line; do inputs+=(${line:+"--spec=$line"}); done <<< "${SPEC//$'\r'/}"
while read -r line; do inputs+=(${line:+"--results=$line"}); done <<< "${RESULTS//$'\r'/}"
while read -r line; do inputs+=(${line:+"--empty=$line"}); done <<< "${EMPTY//$'\r'/}"
while read -r line; do inputs+=(${line:+"--broken=$line"}); done <<< "${BROKEN//$'\r'/}"

check() { sep_trace check "${inputs[@]}" ${BASELINE:+"--baseline=$BASELINE"} "$@"; }
compare() { sep_trace diff HEAD "${inputs[@]}" ${SITE_URL:+"--site-url=$SITE_URL"} "$@"; }
impact() { sep_trace impact "${inputs[@]}" --since="$SINCE" "$@"; }
score() {
  sep_trace score "${inputs[@]}" ${REVISION:+"--revision=$REVISION"} ${MIN:+"--min=$MIN"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} \
    "$@" ${NAME:+-- "$NAME"}
}

# Writes a command's report, and sets an output to whether its condition failed. A command that could not run may exit 1
# too, but it has no report, and then the step fails.
judge() {
  local name=$1 status=0
  shift
  "$@" --format=markdown > "$report" 2> "$scratch/log" || status=$?
  if [ "$status" -gt 1 ] || [ ! -s "$report" ]; then
    cat "$scratch/log" >&2
    echo "::error::sep-trace could not run; the lines above say why"
    exit "$((status == 0 ? 2 : status))"
  fi
  output "$name" "$([ "$status" = 1 ] && echo true || echo false)"
}

summarise() {
  output report "$report"
  cat "$report" >> "$GITHUB_STEP_SUMMARY"
}

# Runs `diff` or `impact`, and sets the outputs `changed` and `regressed`.
judge_change() {
  judge changed "$1" --fail-on=change
  judge regressed "$1" --fail-on=regression
  summarise
  "$1" ${FAIL_ON:+"--fail-on=$FAIL_ON"}
}

[[ $MIN =~ ^[0-9.%]*$ ]] || fail "\`min\` must be a percentage"
[[ $FAIL_ON =~ ^(regression|change|unexpected)?$ ]] || fail "\`fail-on\` must be regression, change or unexpected"
# A condition that was passed over would look like one that held.
[[ -z $MIN || $COMMAND == score ]] || fail "\`min\` is only for the command score"
[[ -z $FAIL_ON || $COMMAND =~ ^(build|score|impact)$ ]] || fail "\`fail-on\` is only for build, score and impact"

case $COMMAND in
  build)
    if [ "$FIX" = true ]; then sep_trace fix "${inputs[@]}"; fi
    # Drift stops no build, and an error stops the next line. GitHub shows ten warnings, which go to the new drift.
    BASELINE=${BASELINE:-HEAD} check --format=github || true
    sep_trace build "${inputs[@]}" --history --out="$OUT"
    judge_change compare
    ;;
  check)
    judge regressed check
    summarise
    check --format=github
    ;;
  score)
    judge regressed score
    summarise
    score --format=human
    ;;
  impact)
    [ -n "$SINCE" ] || fail "the command impact needs \`since\`"
    judge_change impact
    ;;
  install) ;;
  *) fail "\`command\` must be build, check, score, impact or install" ;;
esac
