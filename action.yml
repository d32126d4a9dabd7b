name: sep-trace
description: Trace a protocol's requirements from the spec's sentence to each implementation's test result.
branding:
  icon: check-square
  color: blue

inputs:
  command:
    description: "`build` writes the manifest and the site; `check` only reports findings."
    default: build
  config:
    description: The config file, if it is not sep-trace.toml.
  spec:
    description: One `[URL=]DIR` on each line, in place of the config's `spec`.
  results:
    description: One `[NAME=]PATH` on each line, in place of the config's results.
  artifacts:
    description: The folder into which the artifacts of the `upload` action were downloaded.
  baseline:
    description: For `check`, a manifest or a git revision. Drift that it records is only a note.
  fix:
    description: For `build`, whether to make the safe repairs of `sep-trace fix` first.
    default: "false"
  out:
    description: For `build`, the folder for the site.
    default: _site

outputs:
  changed:
    description: For `build`, whether the manifest or the lock differs from the committed one in more than a source.
    value: ${{ steps.run.outputs.changed }}
  regressed:
    description: Whether `build` found a regression, or `check` a warning or an error.
    value: ${{ steps.run.outputs.regressed }}
  report:
    description: The path of a Markdown report, fit to be a PR body or a comment.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - name: Identify this version of sep-trace
      id: version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* src schema site templates -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - uses: actions/cache@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      id: cache
      with:
        path: ${{ runner.temp }}/sep-trace/bin
        key: sep-trace-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.hash }}

    - name: Install sep-trace
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # From its own folder, so that the caller's Rust settings do not apply.
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/sep-trace" --target-dir "$RUNNER_TEMP/sep-trace/target"

    - name: Run sep-trace
      id: run
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        CONFIG: ${{ inputs.config }}
        SPEC: ${{ inputs.spec }}
        RESULTS: ${{ inputs.results }}
        ARTIFACTS: ${{ inputs.artifacts }}
        BASELINE: ${{ inputs.baseline }}
        FIX: ${{ inputs.fix }}
        OUT: ${{ inputs.out }}
      run: |
        PATH="$RUNNER_TEMP/sep-trace/bin:$PATH"
        report="$RUNNER_TEMP/sep-trace-report.md"
        args=(${CONFIG:+"--config=$CONFIG"} ${ARTIFACTS:+"--artifacts=$ARTIFACTS"})
        while read -r line; do args+=(${line:+"--spec=$line"}); done <<< "$SPEC"
        while read -r line; do args+=(${line:+"--results=$line"}); done <<< "$RESULTS"
        check() { sep-trace check "${args[@]}" ${BASELINE:+"--baseline=$BASELINE"} --format="$1"; }
        compare() { sep-trace diff HEAD ${CONFIG:+"--config=$CONFIG"} "$@"; }
        fails() { if "$@" > "$RUNNER_TEMP/sep-trace-unused" 2>&1; then echo false; else echo true; fi; }

        if [ "$COMMAND" = build ]; then
          if [ "$FIX" = true ]; then sep-trace fix "${args[@]}"; fi
          check github || true
          sep-trace build "${args[@]}" --history --out="$OUT"
          compare --format=markdown > "$report"
          printf '%s\n' "changed=$(fails compare --fail-on=change)" "regressed=$(fails compare --fail-on=regression)" >> "$GITHUB_OUTPUT"
        elif [ "$COMMAND" = check ]; then
          echo "regressed=$(check markdown > "$report" && echo false || echo true)" >> "$GITHUB_OUTPUT"
        else
          echo "::error::command must be build or check" && exit 2
        fi
        echo "report=$report" >> "$GITHUB_OUTPUT"
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        if [ "$COMMAND" = check ]; then check github; fi
