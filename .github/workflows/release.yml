name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  binary:
    needs: draft
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, name: drop7-linux-x86_64}
          - {os: ubuntu-24.04-arm, name: drop7-linux-aarch64}
          - {os: macos-latest, name: drop7-macos-aarch64}
          - {os: windows-latest, name: drop7-windows-x86_64, suffix: .exe}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo build --locked --release
      - shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          BUILT: target/release/drop7${{ matrix.suffix }}
          NAME: ${{ matrix.name }}${{ matrix.suffix }}
        run: cp "$BUILT" "$NAME" && gh release upload "$GITHUB_REF_NAME" "$NAME"
