"""iCode.app, in a zip or a disk image."""

import plistlib
from pathlib import Path

from bootstrap import run

from installers.build import Build, write, write_icon, write_script
from installers.platforms import OLDEST_MACOS
from protocol import VERSION


def zipped(build: Build, architecture: str) -> None:
    app = _lay_app(build, architecture)
    run("zip", "-1" if build.fast else "-9", "-qry", build.output, app.name, cwd=app.parent)  # -y keeps links


def dmg(build: Build, architecture: str) -> None:
    _lay_app(build, architecture)
    (build.scratch / "Applications").symlink_to("/Applications")
    compression = ["-format", "UDZO", "-imagekey", f"zlib-level={1 if build.fast else 9}"]
    run(
        "hdiutil", "create", "-volname", "iCode", "-fs", "HFS+", "-srcfolder", build.scratch, *compression, build.output
    )


def _lay_app(build: Build, architecture: str) -> Path:
    contents = build.scratch / "iCode.app/Contents"
    build.move_folder(contents / "Resources/icode")
    write_script(contents / "Resources/icode/bin/icode", "icode")
    write_script(contents / "MacOS/iCode", "open-app")
    write_icon(contents / "Resources/icode.icns")
    properties = {
        "CFBundlePackageType": "APPL",
        "CFBundleIdentifier": "local.icode.workbench",
        "CFBundleName": "iCode",
        "CFBundleExecutable": "iCode",
        "CFBundleIconFile": "icode.icns",
        "CFBundleVersion": VERSION,
        "CFBundleShortVersionString": VERSION,
        "LSMinimumSystemVersion": OLDEST_MACOS,
        "LSArchitecturePriority": [architecture],  # a script has none, and macOS would run it under Rosetta
        "LSUIElement": True,  # the window's own process has the place in the Dock
    }
    write(contents / "Info.plist", plistlib.dumps(properties))
    return contents.parent
