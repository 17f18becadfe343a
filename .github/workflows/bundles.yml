name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install . pyinstaller
      - run: python packaging/build_bundle.py
      - run: python packaging/check_install.py dist/salic-desktop --offline
      # An artifact on its own would lose the links and the executable bits.
      - run: tar -czf salic-desktop.tar.gz -C dist salic-desktop
      - uses: actions/upload-artifact@v4
        with:
          name: salic-desktop-${{ matrix.os }}
          path: salic-desktop.tar.gz
