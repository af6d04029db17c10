name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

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
        os: [ubuntu-24.04, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
      - if: runner.os == 'Windows'
        run: |
          python -m pip install --editable ".[dev,train]"
          python -m pytest --quiet --numprocesses 2 --dist loadfile
        env:
          QT_QPA_FONTDIR: C:\Windows\Fonts
      - run: packaging/check-wheel

  linux-installer:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: debian:12 # the oldest system that the program is to run on
      options: --privileged # the trial mounts and enters a bare root
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v4
      - run: packaging/build-linux
      - name: The tag names this version
        run: test -f "dist/irisdesk_${GITHUB_REF_NAME#v}_amd64.deb"
      - uses: actions/upload-artifact@v4
        with:
          name: irisdesk-linux
          path: |
            dist/*
            build/linux/screenshot.png
          compression-level: 0

  windows-installer:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: packaging/build-windows
      - name: The tag names this version
        run: test -f "dist/irisdesk-${GITHUB_REF_NAME#v}-windows-setup.exe"
      - uses: actions/upload-artifact@v4
        with:
          name: irisdesk-windows
          path: |
            dist/*
            build/windows/screenshot.png
          compression-level: 0
