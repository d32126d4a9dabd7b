# Runs the suites each week, opens a PR when a result or a rule of the spec changes, and publishes the coverage site.
#
# EDIT the repository's settings once:
# - Actions, General: allow GitHub Actions to create pull requests.
# - Pages: set the source to GitHub Actions.
<% if repository == "OWNER/sep-trace" %>
#
# EDIT each `uses` line with OWNER: name the repository of sep-trace, and the commit that you trust.
<% endif %>
name: Traceability

on:
  schedule:
    - cron: "23 6 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: traceability

jobs:
  # One job for each [[implementation]] in sep-trace.toml. It runs that implementation's code, so it has no write token.
  results:
    name: Results of ${{ matrix.name }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        name:
<% for each in implementations %>
          - << each.name|quoted >>
<% endfor %>
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # EDIT: run the suite against $IMPLEMENTATION, with its output in suite-results/.
      # Put the results for one revision in a folder named after it, such as suite-results/2025-11-25/.
      # Failed checks are results too, so let the step fail only when the suite could not run.
      - name: Run the suite
        env:
          IMPLEMENTATION: ${{ matrix.name }}
        run: |
          echo "::error::This step does not run the suite yet."
          exit 1
      - uses: << repository >>/upload@<< commit >>
        with:
          name: ${{ matrix.name }}
          path: suite-results
          # EDIT: say what was tested, such as typescript-sdk@582cea8.
          source: ""

<% if controls %>
  # One job for each kind of control under [controls] in sep-trace.toml.
  controls:
    name: Results of the ${{ matrix.kind }} controls
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        kind: [<< controls|join(", ") >>]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # EDIT: run the suite against each control of the kind $KIND, with its output in control-results/NAME/.
      - name: Run the suite
        env:
          KIND: ${{ matrix.kind }}
        run: |
          echo "::error::This step does not run the suite yet."
          exit 1
      - uses: << repository >>/upload@<< commit >>
        with:
          name: ${{ matrix.kind }}
          control: ${{ matrix.kind }}
          path: control-results

<% endif %>
  refresh:
    needs: << "[results, controls]" if controls else "results" >>
    permissions:
      contents: write # to push the PR's branch
      pull-requests: write # to open the PR
      pages: write # to deploy the site
      id-token: write # to deploy the site
    uses: << repository >>/.github/workflows/refresh.yml@<< commit >>
    with:
      fix: false # true also repairs moved links in the PR
<% if origins.has_submodule %>
      submodules: true
<% endif %>
<% if origins.is_guess %>
      # EDIT: say which repository on GitHub holds the spec.
<% endif %>
<% if origins.only %>
      spec-repository: << origins.only.repository >>
<% if origins.only.reference %>
      spec-ref: << origins.only.reference|quoted >>
<% endif %>
<% if origins.only.url %>
      spec-url: << origins.only.url|quoted >>
<% endif %>
<% elif origins.clones %>
      clone: |
<% for line in origins.clones %>
        << line >>
<% endfor %>
<% endif %>
    secrets:
      # Optional. Without it, the PR's checks wait for approval.
      token: ${{ secrets.SEP_TRACE_TOKEN }}
