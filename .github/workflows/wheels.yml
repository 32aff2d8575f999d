name: Wheels
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # The targets of dist-workspace.toml. A wheel cannot be static, so Linux has glibc's too.
        include:
          - { os: macos-latest, target: aarch64-apple-darwin, runs_here: true }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, runs_here: true }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, libc: musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, libc: musllinux_1_2 }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, libc: "2_28", runs_here: true }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, libc: "2_28", runs_here: true }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.libc || 'auto' }}
          args: --release --manifest-path python/Cargo.toml --out wheels
      - if: matrix.runs_here
        shell: bash
        run: pip install wheels/*.whl && python python/examples/heuristic.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: wheels

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --manifest-path python/Cargo.toml --out wheels
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: wheels
