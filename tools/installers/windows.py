"""The NSIS installer."""

import io
import shutil
from importlib import resources
from zipfile import ZipFile

from bootstrap import PROJECT, run

from installers.build import FILES, Build, write, write_icon
from protocol import VERSION

COMMAND = "from ui.cli.main import main\n\nmain()\n"
WINDOW = """\
import runpy, sys

sys.argv[1:] = ["ui", "--native"]
runpy.run_module("ui.native.unseen", run_name="__main__")
"""


def nsis(build: Build) -> None:
    build.move_folder(build.scratch / "folder")
    shutil.copy(FILES / "user_path.py", build.scratch / "folder")
    shutil.copy(PROJECT / "LICENSE", build.scratch / "folder/LICENSE.txt")
    write(build.scratch / "icode.exe", _launcher("t64.exe", "python.exe", COMMAND))
    write(build.scratch / "icodew.exe", _launcher("w64.exe", "pythonw.exe", WINDOW))
    write_icon(build.scratch / "icode.ico")
    defines = [f"-DVERSION={VERSION}", f"-DCOMPRESSOR={'zlib' if build.fast else 'lzma'}"]
    run("makensis", "-V2", "-WX", "-NOCD", *defines, FILES / "installer.nsi", cwd=build.scratch)
    (build.scratch / "icode-setup.exe").rename(build.output)


def _launcher(stub: str, python: str, script: str) -> bytes:
    """What pip makes of an entry point: a program, a #! line and a zip. A .cmd would pass arguments through cmd.exe."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as members:
        members.writestr("__main__.py", script)
    shebang = f"#!<launcher_dir>\\..\\versions\\{VERSION}\\{python}\n"
    return resources.files("distlib").joinpath(stub).read_bytes() + shebang.encode() + archive.getvalue()
