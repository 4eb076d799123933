"""The entry in the system's list of applications that opens the window, for this user alone."""

import os
import plistlib
import re
import shlex
import shutil
import struct
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import platformdirs

from protocol import VERSION
from protocol.errors import IcodeError

APP_ID = "icode"
ICON = Path(__file__).with_name("icon.png")  # 256 px, as both icon formats below say
PURPOSE = "Run many coding agents at once"
BUNDLE_ID = "local.icode.launcher"


class Launcher(Protocol):
    path: Path

    def install(self, arguments: Sequence[str]) -> None:
        """It will run `icode ARGUMENTS`."""

    def uninstall(self) -> None: ...


def for_this_system() -> Launcher:
    if sys.platform == "win32":
        launcher: Launcher = Shortcut(Path(os.environ["APPDATA"]))
    elif sys.platform == "darwin":
        launcher = Bundle(Path.home() / "Applications")
    else:
        launcher = DesktopEntry(platformdirs.user_data_path())
    return launcher


def own_command() -> list[str]:
    """An AppImage's Python does not stay where it is. A terminal in another program's AppImage has its variables."""
    image, mount = os.environ.get("APPIMAGE"), os.environ.get("APPDIR")
    foreign = mount and not Path(mount, f"{APP_ID}.desktop").exists()
    return [image] if image and not foreign else [sys.executable, "-P", "-m", "ui.cli"]


class DesktopEntry:
    def __init__(self, data: Path) -> None:
        self.path = data / f"applications/{APP_ID}.desktop"
        self._icon = data / f"icons/hicolor/256x256/apps/{APP_ID}.png"

    def install(self, arguments: Sequence[str]) -> None:
        self.uninstall()
        command = own_command()
        if re.search("[=%]", command[0]):  # the first is not allowed in a program's path, and GLib trips on the second
            command = ["sh", "-c", 'exec "$@"', "sh", *command]
        keys = {
            "Type": "Application",
            "Name": "iCode",
            "Comment": PURPOSE,
            "Exec": " ".join(map(_exec_word, [*command, *arguments])),
            "Icon": str(self._icon),  # by path, since a theme's cache may not know it yet
            "Terminal": "false",
            "Categories": "Development;",
            "StartupWMClass": APP_ID,
        }
        escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
        lines = "".join(f"{key}={value.translate(escapes)}\n" for key, value in keys.items())
        _write(self._icon, ICON.read_bytes())
        _write(self.path, os.fsencode(f"[Desktop Entry]\n{lines}"))

    def uninstall(self) -> None:
        _require_own(self.path, marked=self._icon.exists())
        self.path.unlink(missing_ok=True)
        self._icon.unlink(missing_ok=True)


def _require_own(launcher: Path, *, marked: bool) -> None:
    if launcher.exists() and not marked:
        message = f"{launcher} is a launcher that `icode desktop install` did not make."
        raise IcodeError("LAUNCHER_TAKEN", message, "Use that one, or move it away first.")


def _exec_word(word: str) -> str:
    """By the Desktop Entry Specification, whose quoting is not a shell's."""
    if not re.fullmatch(r"[\w./-]+", word):
        word = '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"'
    return word.replace("%", "%%")


class Bundle:
    def __init__(self, applications: Path) -> None:
        self.path = applications / "iCode.app"
        self._info = self.path / "Contents/Info.plist"

    def install(self, arguments: Sequence[str]) -> None:
        self.uninstall()
        info = {
            "CFBundleExecutable": APP_ID,
            "CFBundleIconFile": f"{APP_ID}.icns",
            "CFBundleIdentifier": BUNDLE_ID,
            "CFBundleName": "iCode",
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": VERSION,
            "LSUIElement": True,  # the window's own process has the place in the Dock
        }
        _write(self._info, plistlib.dumps(info))
        picture = ICON.read_bytes()
        header = struct.pack(">4sI4sI", b"icns", 16 + len(picture), b"ic08", 8 + len(picture))
        _write(self.path / f"Contents/Resources/{APP_ID}.icns", header + picture)
        # In the background: macOS does not start a bundle that is still running, and a second start raises the window.
        script = self.path / f"Contents/MacOS/{APP_ID}"
        _write(script, os.fsencode(f"#!/bin/sh\n{shlex.join([*own_command(), *arguments])} >/dev/null 2>&1 &\n"))
        script.chmod(0o755)

    def uninstall(self) -> None:
        _require_own(self.path, marked=self._info.is_file() and BUNDLE_ID.encode() in self._info.read_bytes())
        if self.path.exists():
            shutil.rmtree(self.path)


class Shortcut:
    def __init__(self, app_data: Path) -> None:
        self.path = app_data / "Microsoft/Windows/Start Menu/Programs/iCode.lnk"
        self._icon = app_data / f"{APP_ID}.ico"

    def install(self, arguments: Sequence[str]) -> None:
        self.uninstall()
        _write(self._icon, windows_icon())
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            from win32com.client import Dispatch

            link = Dispatch("WScript.Shell").CreateShortcut(str(self.path))
            link.TargetPath = str(Path(sys.executable).with_name("pythonw.exe"))
            link.Arguments = subprocess.list2cmdline(["-P", "-m", "ui.native.unseen", *arguments])
            link.IconLocation = f"{self._icon},0"
            link.Description = PURPOSE
            link.WorkingDirectory = str(Path.home())
            link.Save()

    def uninstall(self) -> None:
        _require_own(self.path, marked=self._icon.exists())  # the installer's shortcut has the same name
        self.path.unlink(missing_ok=True)
        self._icon.unlink(missing_ok=True)


def windows_icon() -> bytes:
    """A directory of one entry, in which a size of 0 means 256, and then the PNG."""
    picture = ICON.read_bytes()
    return struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(picture), 22) + picture


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
