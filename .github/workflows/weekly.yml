# Runs the reusable workflow on the bundled example, as a user's repository would on its own suites.
name: Weekly refresh

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: weekly-refresh

jobs:
  results:
    name: Results of ${{ matrix.name }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        name: [modern-server, dual-era-server, tiny-server]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./upload
        with:
          name: ${{ matrix.name }}
          path: example/results/${{ matrix.name }}
          repository: ${{ github.repository }}

  refresh:
    needs: results
    permissions:
      contents: write # to push the PR's branch
      pull-requests: write # to open the PR
      pages: write # to deploy the site
      id-token: write # to deploy the site
    uses: ./.github/workflows/refresh.yml
