# Reusable: builds from the results and controls that the caller's jobs uploaded, keeps one rolling PR, and publishes the site.
name: Refresh traceability

on:
  workflow_call:
    inputs:
      config:
        description: The config file, if it is not sep-trace.toml.
        type: string
        default: ""
      spec-repository:
        description: A checkout of this repository replaces the config's `spec`. Leave it empty when the spec is in yours.
        type: string
        default: ""
      spec-ref:
        description: The branch, tag or commit of the spec.
        type: string
        default: ""
      spec-url:
        description: The address at which that spec is served.
        type: string
        default: https://modelcontextprotocol.io
      clone:
        description: One `OWNER/REPO[@REF] FOLDER` on each line, for the folders that the config's `spec` counts on.
        type: string
        default: ""
      submodules:
        description: Whether to check out your repository's submodules.
        type: boolean
        default: false
      fix:
        description: Whether the PR also carries the safe repairs of `sep-trace fix`.
        type: boolean
        default: false
      pages:
        description: Whether to deploy the site to GitHub Pages.
        type: boolean
        default: true
      site-url:
        description: The address of the site, for the PR's links. With `pages`, the default is the one on github.io.
        type: string
        default: ""
      branch:
        description: The branch of the rolling PR.
        type: string
        default: sep-trace/refresh
    secrets:
      token:
        description: A token for the PR. With the default one, the PR's checks wait for approval.
        required: false
    outputs:
      changed:
        description: Whether there is a change to propose.
        value: ${{ jobs.build.outputs.changed }}
      regressed:
        description: Whether there is a regression.
        value: ${{ jobs.build.outputs.regressed }}

permissions: {}

jobs:
  # This job reads untrusted artifacts and a cache that other jobs can write, so it has no write token.
  build:
    name: Build
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.sep-trace.outputs.changed }}
      regressed: ${{ steps.sep-trace.outputs.regressed }}
      proposal: ${{ steps.proposal.outputs.artifact-id }}
      # A re-run keeps the earlier attempt's site, and a deployment refuses two of one name.
      site: github-pages-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # for the trend and the history of the rules
          submodules: ${{ inputs.submodules }}
          persist-credentials: false
      - name: Check out sep-trace at this workflow's commit
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .sep-trace/tool
          persist-credentials: false
      - name: Check out the spec
        if: inputs.spec-repository != ''
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ inputs.spec-repository }}
          ref: ${{ inputs.spec-ref }}
          path: .sep-trace/spec
          fetch-depth: 0 # for the commit that changed each sentence
          persist-credentials: false
      - name: Fetch the spec's PRs that requirement files name
        if: inputs.spec-repository != ''
        run: |
          # A PR that cannot be fetched becomes a warning of the build.
          { git grep -h '^spec_change:' -- '*.yaml' '*.yml' | grep -oE 'refs/pull/[0-9]+/head' || true; } | sort -u |
            while read -r ref; do git -C .sep-trace/spec fetch --quiet origin "+$ref:$ref" || true; done
      - name: Clone the spec's repositories
        if: inputs.clone != ''
        env:
          CLONE: ${{ inputs.clone }}
        run: |
          while read -r origin folder; do
            if [ -z "$origin" ]; then continue; fi
            git clone --quiet -- "$GITHUB_SERVER_URL/${origin%%@*}" "$folder"
            if [[ $origin == *@* ]]; then git -C "$folder" checkout --quiet "${origin#*@}" --; fi
            echo "/${folder#./}" >> .git/info/exclude
          done <<< "$CLONE"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: sep-trace-results-*
          path: .sep-trace/results
      - name: Work out the site's address
        id: site
        if: inputs.pages && github.server_url == 'https://github.com'
        env:
          REPOSITORY: ${{ github.repository }}
        run: |
          host=$(echo "${REPOSITORY%/*}.github.io" | tr '[:upper:]' '[:lower:]')
          path=${REPOSITORY#*/}
          # A repository that is named after the host is served at its root.
          shopt -s nocasematch
          if [[ $path == "$host" ]]; then path=; fi
          echo "url=https://$host/$path" >> "$GITHUB_OUTPUT"
      - id: sep-trace
        uses: ./.sep-trace/tool
        with:
          repository: ${{ job.workflow_repository }}
          config: ${{ inputs.config }}
          spec: ${{ inputs.spec-repository != '' && format('{0}=.sep-trace/spec', inputs.spec-url) || '' }}
          artifacts: .sep-trace/results
          fix: ${{ inputs.fix }}
          out: .sep-trace/site
          site-url: ${{ inputs.site-url || steps.site.outputs.url }}
      - name: Make the proposal
        env:
          CHANGED: ${{ steps.sep-trace.outputs.changed }}
          REPORT: ${{ steps.sep-trace.outputs.report }}
        run: |
          mkdir "$RUNNER_TEMP/proposal"
          cp "$REPORT" "$RUNNER_TEMP/proposal/body.md"
          echo '*' > .sep-trace/.gitignore
          if [ "$CHANGED" = true ]; then git add --all; fi
          git diff --cached --binary > "$RUNNER_TEMP/proposal/changes.patch"
      - id: proposal
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: sep-trace-proposal
          path: ${{ runner.temp }}/proposal
          retention-days: 7 # as long as the results, for a re-run of the later jobs
          overwrite: true
      - if: inputs.pages
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          name: github-pages-${{ github.run_attempt }}
          path: .sep-trace/site
          retention-days: 7

  # It also runs with an empty patch, which closes a PR whose change is gone.
  propose:
    name: Propose
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the PR's branch
      pull-requests: write # to open, update and close the PR
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          artifact-ids: ${{ needs.build.outputs.proposal }}
          path: ${{ runner.temp }}/proposal
      - name: Apply the proposal
        run: git apply --allow-empty "$RUNNER_TEMP/proposal/changes.patch"
      - uses: peter-evans/create-pull-request@5f6978faf089d4d20b00c7766989d076bb2fc7f1 # v8.1.1
        with:
          # The secret is the caller's, so this workflow cannot keep it in an environment.
          token: ${{ secrets.token || github.token }} # zizmor: ignore[secrets-outside-env]
          branch: ${{ inputs.branch }}
          delete-branch: true
          title: ${{ needs.build.outputs.regressed == 'true' && 'Refresh traceability (with regressions)' || 'Refresh traceability' }}
          commit-message: Refresh traceability
          body-path: ${{ runner.temp }}/proposal/body.md

  publish:
    name: Publish
    needs: build
    if: inputs.pages
    runs-on: ubuntu-latest
    permissions:
      pages: write # to deploy
      id-token: write # to prove where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        with:
          artifact_name: ${{ needs.build.outputs.site }}
