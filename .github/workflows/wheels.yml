name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86-64, runner: ubuntu-24.04, target: x86_64 }
          - { name: linux-arm, runner: ubuntu-24.04-arm, target: aarch64 }
          - { name: macos-x86-64, runner: macos-15-intel, target: x86_64 }
          - { name: macos-arm, runner: macos-15, target: aarch64 }
          - { name: windows-x86-64, runner: windows-2025, target: x64 }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The oldest that is supported. The wheel uses the stable ABI, so it serves later ones too.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --out dist
          manylinux: "2_28"
      - run: python -m pip install dist/*.whl
      - run: python .ci/smoke.py > "smoke-${{ matrix.name }}.txt"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.name }}
          path: dist
      - uses: actions/upload-artifact@v6
        with:
          name: smoke-${{ matrix.name }}
          path: smoke-*.txt

  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: python -m pip install dist/*.tar.gz
      - run: python .ci/smoke.py
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist

  agree:
    name: Every platform played the same game
    needs: wheel
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: smoke-*
          merge-multiple: true
      - run: diff --strip-trailing-cr --from-file smoke-linux-x86-64.txt smoke-*.txt
