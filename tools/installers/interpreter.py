"""CPython for any platform, put together from conda-forge's packages.

They are unpacked, not installed: conda would write the builder's path into the binaries, which also voids their
signatures on macOS. As they come, they find their libraries and modules relative to themselves. What still points
nowhere is OpenSSL's certificates, which iCode does not use, and the time zones, which the tzdata wheel supplies.
"""

import json
import re
import shutil
import tempfile
from pathlib import Path, PurePosixPath

from bootstrap import run

from installers.platforms import OLDEST_GLIBC, OLDEST_MACOS, PYTHON_VERSION, Platform

# Only compilers, Tk and Python's own prompt need these, or the system or a wheel has them.
UNUSED_PACKAGES = re.compile(
    r"tk|ncurses|readline|libpython|ld_impl.*|zstd|libgcc|libgomp|_openmp_mutex|vcomp14|ucrt|vc|python_abi"
    r"|pip|tzdata|ca-certificates"
)
UNUSED_FILES = re.compile(
    r"/(__pycache__|site-packages|test|idlelib|tkinter|turtledemo|curses|config-[^/]*)/"
    r"|(lib-dynload|DLLs)/(_test|_tkinter|_curses|readline)|^lib/libpython|\.(pdb|orig)$"
)


def place(path: str) -> str | None:
    """Where a package's file goes in the folder, if anywhere."""
    if UNUSED_FILES.search(path):
        return None
    if path == f"bin/python{PYTHON_VERSION}":
        return "bin/python3"  # running agents' hooks name it, so it must not change with an upgrade
    if re.fullmatch(r"Library/bin/[^/]+\.dll", path):
        return PurePosixPath(path).name  # beside python.exe, Windows finds it with no help from PATH
    wanted = rf"(lib/python{PYTHON_VERSION}|Lib|DLLs)/.*|lib/[^/]+\.(so[.\d]*|dylib)|[^/]+\.(exe|dll)"
    return path if re.fullmatch(wanted, path) else None


def lay_interpreter(platform: Platform, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for package in _download(platform, Path(scratch)):
            about = json.loads((package / "info/index.json").read_text())
            if not UNUSED_PACKAGES.fullmatch(about["name"]):
                _copy_files(package, folder)
                _copy_licences(package, folder / "licenses" / f"{about['name']}-{about['version']}", about["license"])
    # Each keeps packages of the user's own Python from replacing ours, with no variable that agents would inherit.
    if platform.windows:
        search_path = ["Lib", "DLLs", ".", platform.site_packages, "import site"]
        (folder / f"python{PYTHON_VERSION.replace('.', '')}._pth").write_text("\n".join(search_path))
    else:
        (folder / "pyvenv.cfg").write_text("include-system-site-packages = false\n")


def _download(platform: Platform, scratch: Path) -> list[Path]:
    run(
        *("env", f"CONDA_PKGS_DIRS={scratch / 'packages'}"),
        *(f"CONDA_OVERRIDE_GLIBC={OLDEST_GLIBC}", f"CONDA_OVERRIDE_OSX={OLDEST_MACOS}"),
        *("micromamba", "create", "--yes", "--quiet", "--download-only", "--prefix", scratch / "unused"),
        *("--override-channels", "--channel", "conda-forge", "--platform", platform.conda),
        *(f"python={PYTHON_VERSION}", f"python_abi=*=*_cp{PYTHON_VERSION.replace('.', '')}"),  # not free-threaded
    )
    return sorted(index.parents[1] for index in (scratch / "packages").rglob("info/index.json"))


def _copy_files(package: Path, folder: Path) -> None:
    for entry in json.loads((package / "info/paths.json").read_text())["paths"]:
        if destination := place(entry["_path"]):
            (folder / destination).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(package / entry["_path"], folder / destination, follow_symlinks=False)


def _copy_licences(package: Path, destination: Path, name: str) -> None:
    destination.mkdir(parents=True)
    (destination / "SPDX").write_text(f"{name}\n")
    if (texts := package / "info/licenses").is_dir():  # SQLite is in the public domain, and has none
        shutil.copytree(texts, destination, dirs_exist_ok=True)
