# A tag vX.Y.Z makes a release, and vX.Y.Z-rc.N a prerelease. Run by hand, it builds and tries the packages, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          # zig links against glibc 2.17, so the binary does not depend on the runner's age.
          - { runner: ubuntu-24.04, flags: --zig --compatibility manylinux2014 }
          - { runner: ubuntu-24.04-arm, flags: --zig --compatibility manylinux2014 }
          - { runner: macos-26 }
          - { runner: macos-26-intel }
          # Without this, the binary needs Visual C++'s runtime.
          - { runner: windows-2025, rustflags: -C target-feature=+crt-static }
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Hold the tag to the crate's version
        if: github.event_name == 'push'
        run: |
          source action/sources.sh
          [ "$GITHUB_REF_NAME" = "v$(version)" ] || { echo "::error::Cargo.toml has the version $(version)"; exit 1; }
      - name: Build and try the packages
        env:
          FLAGS: ${{ matrix.flags }}
          RUSTFLAGS: ${{ matrix.rustflags }}
        run: |
          python3 -m venv target/tools
          PATH="$PWD/target/tools/bin:$PWD/target/tools/Scripts:$PATH"
          pip install --quiet --requirement packaging/tools.txt --requirement packaging/zig.txt
          read -ra flags <<< "$FLAGS"
          bash packaging/build.sh dist --profile dist "${flags[@]}"
          bash packaging/try.sh dist .
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: packages-${{ matrix.runner }}
          # Without the launcher's package, which is the same for all.
          path: |
            dist/*
            !dist/sep-trace-[0-9]*.tgz
          if-no-files-found: error
          overwrite: true

  release:
    name: Release on GitHub
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: packages-*
          merge-multiple: true
          path: dist
      # gh keeps the release a draft until it has every file, so the action never meets half of one.
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          node packaging/npm/pack.mjs dist
          bash packaging/checksums.sh dist
          flags=(--verify-tag --generate-notes)
          [[ ${GITHUB_REF_NAME%%+*} != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" dist/*

  action:
    name: Use the action on ${{ matrix.runner }}
    needs: release
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./
        with:
          repository: ${{ github.repository }}
          fail-on: change
      - name: Make sure that it did not compile
        if: ${{ !github.event.repository.private }}
        run: test ! -e "$RUNNER_TEMP/sep-trace/source"

  npm:
    name: Publish to npm
    needs: action
    if: vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read # to download the release
      id-token: write # for trusted publishing
    steps:
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      # The launcher goes last, so that it never names a package that is not there. A re-run skips what is published.
      - name: Publish the tarballs
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release download "$GITHUB_REF_NAME" --pattern '*.tgz'
          version=${GITHUB_REF_NAME#v}
          flags=(--access public)
          # npm refuses a prerelease without a tag, because it would become `latest`.
          [[ ${version%%+*} != *-* ]] || flags+=(--tag next)
          for tarball in sep-trace-{darwin,linux,win32}-*.tgz "sep-trace-$version.tgz"; do
            name=$(tar -xzOf "$tarball" package/package.json | jq -r .name)
            [ -n "$(npm view "$name@$version" version 2> /dev/null)" ] || npm publish "${flags[@]}" "./$tarball"
          done

  pypi:
    name: Publish to PyPI
    needs: action
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read # to download the release
      id-token: write # for trusted publishing
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
          pipx run --spec "$(grep ^uv== packaging/tools.txt)" uv publish --trusted-publishing always dist/*
