name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux, the linters and every test
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    container:
      # As root on Debian, tools/test installs what the tests need. The real agents need a network namespace.
      image: python:3.11-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Own the checkout, or git refuses it under the tests' scratch HOME
        run: chown -R root:root .
      - run: .ci/run

  other:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: macOS, without agents and browser
            runner: macos-15
            tests: tests
          - name: Windows, the portable tests
            runner: windows-2025
            tests: "@tests/portable.txt"
    env:
      CI: "false" # tests that need Linux, such as those with a network namespace, skip and do not fail
      TESTS: ${{ matrix.tests }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: python tools/run_tests.py --quick "$TESTS" --numprocesses=2
        shell: bash
