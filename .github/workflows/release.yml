# Runs the tests, and builds an archive, on each system.
# A tag such as v1.2.3 also attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable test --locked --no-fail-fast

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old container, because a binary needs the C library that it was built with, or a later one.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "rust:bookworm" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "rust:bookworm" }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          # Static, so that it starts without Microsoft's runtime installed.
          - { os: windows-2025, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable install --locked --no-track --path . --target "$TARGET" --root built
      - name: Check that it plays, and that its vector code agrees with the portable code
        run: |
          echo genmove b | built/bin/outflank --level 4 | grep '^= '
          best=$(built/bin/outflank bench --json | grep -oE '"nodes":[0-9]+')
          portable=$(built/bin/outflank bench --json --cpu portable | grep -oE '"nodes":[0-9]+')
          test "$best" = "$portable"
      - name: Check the parts that differ between systems
        run: |
          PATH="$PWD/built/bin:$PATH"
          cd "$(mktemp -d)"
          for _ in 1 2; do
            outflank book grow a.book --level 2 --positions 20
            outflank solve --size 4 --out solved.jsonl
            outflank match --engine name=a --engine name=b --each cmd=outflank proto=ugi depth=2 \
              --games 2 --seed 1 --out played
          done
      - name: Check the tag
        if: github.ref_type == 'tag'
        run: test "$(built/bin/outflank --version)" = "outflank ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          name="outflank-$TARGET"
          mkdir "$name" archives
          cp -R built/bin/* README.md LICENSE-* docs protocol-spec "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$name.zip" "$name"
          else
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: archives/*
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      # On Linux it builds in a container with an old C library, so that the wheel installs anywhere.
      - uses: PyO3/maturin-action@v1
        with:
          manylinux: "2_28"
          args: --profile wheel --locked --manifest-path python/Cargo.toml --out wheels
      - name: Test it
        run: |
          pip install wheels/*.whl numpy pytest
          pytest python
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum outflank-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" outflank-* SHA256SUMS
