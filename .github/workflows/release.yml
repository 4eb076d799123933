# Builds the wheel and the installers from a tag such as v1.2.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: The tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(python3 -c 'import protocol; print(protocol.VERSION)')"
      - run: pipx run build
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/

  installers:
    needs: wheel
    strategy:
      matrix:
        include:
          - { name: linux, runner: ubuntu-24.04, formats: deb rpm appimage }
          - { name: windows, runner: ubuntu-24.04, formats: nsis }
          - { name: macos-x64, runner: macos-15-intel, formats: dmg-x64 zip-x64 }
          - { name: macos-arm64, runner: macos-15, formats: dmg-arm64 zip-arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-version: 2.9.0-0
          init-shell: none
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes desktop-file-utils nsis rpm
      - name: Install appimagetool, with a pinned runtime
        if: matrix.name == 'linux'
        working-directory: ${{ runner.temp }}
        run: |
          curl --fail --location --remote-name-all \
            https://github.com/AppImage/appimagetool/releases/download/1.9.1/appimagetool-x86_64.AppImage \
            https://github.com/AppImage/type2-runtime/releases/download/20251108/runtime-x86_64
          sha256sum --check <<END
          ed4ce84f0d9caff66f50bcca6ff6f35aae54ce8135408b3fa33abfc3cb384eb0  appimagetool-x86_64.AppImage
          2fca8b443c92510f1483a883f60061ad09b46b978b2631c807cd873a47ec260d  runtime-x86_64
          END
          mkdir bin
          cat >bin/appimagetool <<END
          #!/bin/sh
          exec "$PWD/appimagetool-x86_64.AppImage" --appimage-extract-and-run --runtime-file "$PWD/runtime-x86_64" "\$@"
          END
          chmod +x appimagetool-x86_64.AppImage bin/appimagetool
          echo "$PWD/bin" >>"$GITHUB_PATH"
      - run: tools/package ${{ matrix.formats }}
      - name: The deb and the AppImage start
        if: matrix.name == 'linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          icode host restart
          icode stop --all
          "./dist/icode-${GITHUB_REF_NAME#v}-linux-x64.AppImage" host restart
          "./dist/icode-${GITHUB_REF_NAME#v}-linux-x64.AppImage" stop --all
      - name: The app starts
        if: runner.os == 'macOS'
        run: |
          ditto -x -k dist/*.zip "$RUNNER_TEMP"
          "$RUNNER_TEMP/iCode.app/Contents/Resources/icode/bin/icode" host restart
          "$RUNNER_TEMP/iCode.app/Contents/Resources/icode/bin/icode" stop --all
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/
          compression-level: 0

  windows:
    needs: installers
    runs-on: windows-2025
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: windows
      - name: The installed command starts
        run: |
          Start-Process (Get-Item *-setup.exe).FullName /S -Wait
          & "$env:LOCALAPPDATA\Programs\iCode\bin\icode.exe" host restart
          & "$env:LOCALAPPDATA\Programs\iCode\bin\icode.exe" stop --all

  release:
    needs: windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum icode-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes icode-* SHA256SUMS
