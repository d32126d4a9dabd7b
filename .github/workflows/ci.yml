name: CI

on:
  push:
    branches: [main]
  pull_request:
  # An advisory can appear without a commit.
  schedule:
    - cron: "43 5 * * 1"

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    name: Lint and test
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: bash .ci/run

  # .ci/run has run these on Linux.
  test:
    name: Test on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - shell: bash
        run: cargo test --locked --no-fail-fast

  # Apart from .ci/run, since it fetches the advisory database.
  advisories:
    name: Security advisories
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: conda create -y -q -p "$RUNNER_TEMP/deny" --override-channels -c conda-forge cargo-deny=0.19.0
      - run: PATH="$PATH:$RUNNER_TEMP/deny/bin" cargo deny --locked check advisories
