"""Builds installers that hold iCode and a Python of its own. docs/install.md has more."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bootstrap import PROJECT, SetupFailed, main, say

from installers import linux, macos, windows
from installers.build import Build
from installers.folder import lay_folder
from installers.platforms import LINUX, MACOS_ARM64, MACOS_X64, WINDOWS, Platform
from protocol import VERSION


@dataclass(frozen=True)
class Format:
    platform: Platform
    ending: str
    tool: str
    wrap: Callable[[Build], None]


FORMATS = {
    "deb": Format(LINUX, ".deb", "dpkg-deb", linux.deb),
    "rpm": Format(LINUX, ".rpm", "rpmbuild", linux.rpm),
    "appimage": Format(LINUX, ".AppImage", "appimagetool", linux.appimage),
    "nsis": Format(WINDOWS, "-setup.exe", "makensis", windows.nsis),
    "dmg-x64": Format(MACOS_X64, ".dmg", "hdiutil", partial(macos.dmg, architecture="x86_64")),
    "zip-x64": Format(MACOS_X64, ".zip", "zip", partial(macos.zipped, architecture="x86_64")),
    "dmg-arm64": Format(MACOS_ARM64, ".dmg", "hdiutil", partial(macos.dmg, architecture="arm64")),
    "zip-arm64": Format(MACOS_ARM64, ".zip", "zip", partial(macos.zipped, architecture="arm64")),
}


def package(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("tools/package", description=__doc__)
    parser.add_argument("formats", nargs="+", choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    parser.add_argument("--output", type=Path, default=PROJECT / "dist", metavar="FOLDER", help="by default dist/")
    parser.add_argument("--no-native", action="store_true", help="leave out the native window; the browser opens")
    parser.add_argument("--fast", action="store_true", help="compress lightly")
    options = parser.parse_args(arguments)
    formats = [FORMATS[name] for name in dict.fromkeys(options.formats)]
    if missing := sorted({each.tool for each in formats if not shutil.which(each.tool)}):
        raise SetupFailed(f"Not on PATH: {', '.join(missing)}. docs/install.md says where each comes from.")

    os.umask(0o022)  # what root installs, everybody must be able to read
    options.output.mkdir(parents=True, exist_ok=True)
    for each in formats:
        print(_build(each, options.output.resolve(), native=not options.no_native, fast=options.fast), flush=True)
    return 0


def _build(form: Format, output: Path, *, native: bool, fast: bool) -> Path:
    name = f"icode-{VERSION}-{form.platform.name}{form.ending}"
    say(f"Building {name} …")
    with tempfile.TemporaryDirectory(prefix="icode-package-") as temporary:
        build = Build(Path(temporary, "folder"), Path(temporary, "scratch"), Path(temporary, name), native, fast)
        build.scratch.mkdir()
        lay_folder(form.platform, build.folder, native=native)
        form.wrap(build)
        return Path(shutil.move(build.output, output / name))


main(package)
