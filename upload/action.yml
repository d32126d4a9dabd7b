name: Upload results for sep-trace
description: Upload what sep-trace reads of one implementation's results, with secrets masked, for `sep-trace build --artifacts`.

inputs:
  name:
    description: The implementation's name in sep-trace.toml.
    required: true
  source:
    description: What was tested, such as `typescript-sdk@582cea8`.
  revision:
    description: The revision of the spec that these results are for. An implementation can upload once for each.
  path:
    description: The folder with the `checks.json` and JUnit files. It is only read.
    default: results

runs:
  using: composite
  steps:
    - name: Copy what sep-trace reads
      id: copy
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.source }}
        REVISION: ${{ inputs.revision }}
        FOLDER: ${{ inputs.path }}
      run: node "$GITHUB_ACTION_PATH/copy.mjs"

    - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.copy.outputs.artifact }}
        path: ${{ steps.copy.outputs.folder }}
        # The copy holds results alone, and some may lie in a dot-folder.
        include-hidden-files: true
        retention-days: 7
        # Only in a re-run: two jobs that upload under one name should fail, and not lose one's results.
        overwrite: ${{ github.run_attempt > 1 }}
