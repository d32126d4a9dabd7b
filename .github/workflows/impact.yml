# Reusable, for a spec's repository: comments on a pull request with the rows that it breaks.
name: Impact on the rows

on:
  workflow_call:
    inputs:
      suite-repository:
        description: The repository with the requirement files. It may be your own.
        type: string
        default: modelcontextprotocol/conformance
      suite-ref:
        description: Its branch, tag or commit.
        type: string
        default: ""
      config:
        description: The config file in that repository, if it is not sep-trace.toml.
        type: string
        default: ""
      spec-url:
        description: The address at which your spec is served.
        type: string
        default: https://modelcontextprotocol.io
      spec-folder:
        description: The folder of your repository that is served there.
        type: string
        default: .
      fail-on:
        description: "`regression` fails the run when a row needs a decision, and `change` when anything is listed."
        type: string
        default: ""
    outputs:
      changed:
        description: Whether the PR affects a row, or adds, changes or removes a MUST or SHOULD.
        value: ${{ jobs.impact.outputs.changed }}
      regressed:
        description: Whether a row needs a decision after the PR.
        value: ${{ jobs.impact.outputs.regressed }}

permissions: {}

jobs:
  # The PR's pages are read from git as text. Nothing of it is checked out or run, and this job has no write token.
  impact:
    name: Compare
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.sep-trace.outputs.changed }}
      regressed: ${{ steps.sep-trace.outputs.regressed }}
      report: ${{ steps.report.outputs.artifact-id }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: spec
          fetch-depth: 0 # for the point where the PR left its base
          persist-credentials: false
      - name: Fetch the PR's commits
        working-directory: spec
        env:
          HEAD: ${{ github.event.pull_request.head.sha }}
          GH_TOKEN: ${{ github.token }}
        run: git -c credential.helper='!gh auth git-credential' fetch --quiet --no-tags origin "$HEAD"
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ inputs.suite-repository }}
          ref: ${{ inputs.suite-ref }}
          path: suite
          persist-credentials: false
      - name: Check out sep-trace at this workflow's commit
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: tool
          persist-credentials: false
      - id: sep-trace
        uses: ./tool
        with:
          repository: ${{ job.workflow_repository }}
          command: impact
          working-directory: suite
          config: ${{ inputs.config }}
          spec: ${{ inputs.spec-url }}=../spec/${{ inputs.spec-folder }}
          since: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
          fail-on: ${{ inputs.fail-on }}
      - id: report
        if: ${{ !cancelled() && steps.sep-trace.outputs.report != '' }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: sep-trace-impact
          path: ${{ steps.sep-trace.outputs.report }}
          retention-days: 7
          overwrite: true

  # Under `pull_request`, a fork's token cannot comment, and the step summary has to do.
  comment:
    name: Comment
    needs: impact
    if: >-
      !cancelled() && needs.impact.outputs.report != '' &&
      (github.event_name == 'pull_request_target' || github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write # to comment
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          artifact-ids: ${{ needs.impact.outputs.report }}
      # One comment, kept up to date. A PR that never touched a row or a rule gets none.
      - name: Comment on the PR
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          CHANGED: ${{ needs.impact.outputs.changed }}
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          marker='<!-- sep-trace impact -->'
          { echo "$marker"; echo; cat report.md; } > body.md
          ours=".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id"
          known=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours")
          if [ -n "$known" ]; then
            gh api --silent --method PATCH "$issues/comments/${known##*$'\n'}" --field body=@body.md
          elif [ "$CHANGED" = true ]; then
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@body.md
          fi
