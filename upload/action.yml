name: Upload results for sep-trace
description: Label one implementation's results, and upload them as an artifact that `sep-trace build --artifacts` reads.

inputs:
  name:
    description: The implementation's name in sep-trace.toml.
    required: true
  source:
    description: What was tested, such as `typescript-sdk@582cea8`.
  path:
    description: The folder with the `checks.json` and JUnit files.
    default: results

runs:
  using: composite
  steps:
    - name: Label the results
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.source }}
        FOLDER: ${{ inputs.path }}
      run: |
        mkdir -p -- "$FOLDER"
        printf '%s\n' "$NAME" "$SOURCE" > "$FOLDER/sep-trace-results.txt"
        # An artifact holds no empty folder, and a scenario that crashed must stay visible.
        (cd -- "$FOLDER" && find . -type d -empty -exec sh -c 'touch "$1/left-no-results"' sh {} \;)

    - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: sep-trace-results-${{ inputs.name }}
        path: ${{ inputs.path }}
        retention-days: 7
