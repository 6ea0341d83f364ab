name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian's image has Chromium as a plain package, and runs as the user that may install it.
    container: rust:1.95
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - run: cargo test --locked --release --workspace --exclude jounce-python
      - name: Run a study on an outside simulator
        run: target/release/jounce optimize examples/coil-spring/study.toml --evaluations 40
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.os }}
          path: |
            target/release/jounce
            target/release/jounce.exe

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist ${{ matrix.os == 'ubuntu-latest' && '--sdist' || '' }}
          manylinux: auto
      - name: Run the main job from the wheel
        shell: bash
        run: |
          pip install dist/*.whl
          jounce optimize examples/double-wishbone/study.toml
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist
