name: Release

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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm }
          - { name: macos-aarch64, runner: macos-latest }
          - { name: windows-x86_64, runner: windows-latest, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the command
        run: |
          cargo build --release --locked -p clusterscore-cli
          mkdir dist
          cp "target/release/clusterscore${{ matrix.suffix }}" .
          tar czf "dist/clusterscore-${{ matrix.name }}.tar.gz" "clusterscore${{ matrix.suffix }}" LICENSE-*
          "./clusterscore${{ matrix.suffix }}" eval examples/truth.txt examples/new.txt
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir wheel-target
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c "import clusterscore as cs; assert cs.evaluate([0, 0, 1, 1], [0, 0, 0, 1])['pairwise_f'] == 0.4"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
