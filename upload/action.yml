name: Upload results for sep-trace
description: Upload what sep-trace reads of one implementation's results, with secrets masked, for `sep-trace build --artifacts`.

inputs:
  name:
    description: The implementation's name in sep-trace.toml, or any name for a control.
    required: true
  control:
    description: "`empty` or `broken`, if these are the results of controls. sep-trace.toml must have that key under `[controls]`."
  source:
    description: What was tested, such as `typescript-sdk@582cea8`.
  revision:
    description: The revision of the spec that these results are for. An implementation can upload once for each.
  path:
    description: The folder with the `checks.json` and JUnit files. It is only read.
    default: results
  repository:
    description: The `OWNER/REPO` whose releases have the binary. A copy of the action in your own checkout needs it.
  compile:
    description: Whether to build from the action's own sources even where a release has the binary.
    default: "false"

runs:
  using: composite
  steps:
    # These four steps install sep-trace as ../action.yml does. An action cannot use another by a relative path.
    - name: Download sep-trace
      id: download
      shell: bash
      env:
        # In a composite action, only `env` sees this context.
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
        COMPILE: ${{ inputs.compile }}
      run: bash "$GITHUB_ACTION_PATH/../action/download.sh"

    - uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      id: cache
      if: steps.download.outputs.installed != 'true'
      with:
        path: ${{ runner.temp }}/sep-trace/bin
        key: ${{ steps.download.outputs.key }}

    - name: Compile sep-trace
      if: steps.download.outputs.installed != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../action/compile.sh"

    # At once, since actions/cache itself saves only when the job succeeds, and a failing `check` is no broken build.
    - uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      if: steps.download.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/sep-trace/bin
        key: ${{ steps.download.outputs.key }}

    - name: Copy what sep-trace reads
      id: copy
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        CONTROL: ${{ inputs.control }}
        SOURCE: ${{ inputs.source }}
        REVISION: ${{ inputs.revision }}
        FOLDER: ${{ inputs.path }}
      run: bash "$GITHUB_ACTION_PATH/../action/upload.sh"

    - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.copy.outputs.artifact }}
        path: ${{ steps.copy.outputs.folder }}
        # The copy holds results alone, and some may lie in a dot-folder.
        include-hidden-files: true
        retention-days: 7
        # Only in a re-run: two jobs that upload under one name should fail, and not lose one's results.
        overwrite: ${{ github.run_attempt > 1 }}
