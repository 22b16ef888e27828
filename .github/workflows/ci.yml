name: Test and package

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

env:
  PYTHONUTF8: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os == 'Windows'
        name: Show Qt's offscreen platform where the fonts are
        run: echo "QT_QPA_FONTDIR=C:/Windows/Fonts" >> "$GITHUB_ENV"
      - if: runner.os != 'Linux'
        run: |
          uv run --locked python -m nnstudio.runtime.warm_up
          uv run pytest -n 2

  package:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian 12's Python and libraries need only glibc 2.35, as build.py checks.
          - system: ubuntu-latest
            container: python:3.12-bookworm
          - system: windows-latest
          - system: macos-latest
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # These Pythons keep their libraries in files of their own, so the recipe can leave some out.
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends xvfb xauth fonts-dejavu-core \
            libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxcb-cursor0 \
            libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 \
            libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/build.py

      - if: runner.os == 'Linux'
        name: Install and try the .deb
        run: |
          apt-get install --yes ./dist/*.deb
          xvfb-run --server-args="-screen 0 1440x900x24" nnstudio self-test pictures
      - if: runner.os == 'Windows'
        name: Run the installer and try the program
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          & "$env:LOCALAPPDATA/Programs/NN Studio/nnstudio.exe" self-test pictures
      - if: runner.os == 'macOS'
        name: Mount the disk image and try the application
        run: |
          for pause in 5 10 20 40; do
            if hdiutil attach dist/*.dmg -mountpoint disk; then break; fi
            sleep "$pause"
          done
          codesign --verify --deep --strict "disk/NN Studio.app"
          "disk/NN Studio.app/Contents/MacOS/nnstudio" self-test pictures

      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ runner.os }}
          path: dist/nnstudio*
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: pictures-${{ runner.os }}
          path: pictures/*.png

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: packages-*
          path: packages
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir dist
          for system in packages/*; do cp "$system"/* dist/; done
          (cd dist && sha256sum nnstudio* > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
