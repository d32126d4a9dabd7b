name: sep-trace
description: Trace a protocol's requirements from the spec's sentence to each implementation's test result.
branding:
  icon: check-square
  color: blue

inputs:
  command:
    description: >-
      `build` writes the manifest and the site, `check` reports findings, `score` scores results, `impact` shows what a
      change to the spec does to the rows, and `install` only puts sep-trace on the PATH.
    default: build
  working-directory:
    description: The folder to run in. The other paths are relative to it.
    default: .
  config:
    description: The config file, if it is not sep-trace.toml.
  spec:
    description: One `[URL=]DIR` on each line, in place of the config's `spec`.
  results:
    description: One `[NAME=]PATH` on each line, in place of the config's results.
  empty:
    description: One `PATH` on each line, in place of the config's empty controls.
  broken:
    description: One `PATH` on each line, in place of the config's broken controls.
  artifacts:
    description: The folder into which the artifacts of the `upload` action were downloaded.
  sets:
    description: The folder of requirement sets, if it is not `requirements` or that of the harness's npm package.
  leg:
    description: "`server` or `client`, where the implementations claim only one."
  fail-on:
    description: What fails the step. For `build` and `impact`, `regression` or `change`; for `score`, `unexpected`.
  baseline:
    description: For `check`, a manifest or a git revision. Drift that it records is only a note.
  fix:
    description: For `build`, whether to make the safe repairs of `sep-trace fix` first.
    default: "false"
  out:
    description: For `build`, the folder for the site.
    default: _site
  site-url:
    description: For `build`, the address at which the site is published. The report then links to it.
  name:
    description: For `score`, the one implementation to score.
  revision:
    description: For `score`, the one revision to score.
  min:
    description: For `score`, the percentage of each claimed leg below which the step fails.
  since:
    description: For `impact`, the spec before the change, as a git revision, `A...B` or a folder.
  repository:
    description: The `OWNER/REPO` whose releases have the binary. A copy of the action in your own checkout needs it.
  compile:
    description: Whether to build from the action's own sources even where a release has the binary.
    default: "false"

outputs:
  changed:
    description: >-
      For `build`, whether the manifest or the lock differs from the committed one in more than a source or the
      place of a rule without a row. For `impact`, whether it lists anything.
    value: ${{ steps.run.outputs.changed }}
  regressed:
    description: >-
      Whether `build` found a regression, `check` a warning or an error, or `impact` a row that needs a decision, or
      whether `score` missed `min` or `fail-on`.
    value: ${{ steps.run.outputs.regressed }}
  report:
    description: The path of a Markdown report, fit to be a PR body or a comment.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - name: Download sep-trace
      id: download
      shell: bash
      env:
        # In a composite action, only `env` sees this context.
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
        COMPILE: ${{ inputs.compile }}
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"

    - uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      id: cache
      if: steps.download.outputs.installed != 'true'
      with:
        path: ${{ runner.temp }}/sep-trace/bin
        key: ${{ steps.download.outputs.key }}

    - name: Compile sep-trace
      if: steps.download.outputs.installed != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/compile.sh"

    # At once, since actions/cache itself saves only when the job succeeds, and a failing `check` is no broken build.
    - uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      if: steps.download.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/sep-trace/bin
        key: ${{ steps.download.outputs.key }}

    - name: Run sep-trace
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        CONFIG: ${{ inputs.config }}
        SPEC: ${{ inputs.spec }}
        RESULTS: ${{ inputs.results }}
        EMPTY: ${{ inputs.empty }}
        BROKEN: ${{ inputs.broken }}
        ARTIFACTS: ${{ inputs.artifacts }}
        SETS: ${{ inputs.sets }}
        LEG: ${{ inputs.leg }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        FIX: ${{ inputs.fix }}
        OUT: ${{ inputs.out }}
        SITE_URL: ${{ inputs.site-url }}
        NAME: ${{ inputs.name }}
        REVISION: ${{ inputs.revision }}
        MIN: ${{ inputs.min }}
        SINCE: ${{ inputs.since }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
