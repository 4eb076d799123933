import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from protocol.errors import IcodeError
from tests.support.requirements import program
from tests.support.sandbox import eventually
from tests.support.window import free_port
from ui.native.launchers import ICON, Bundle, windows_icon

AWKWARD = "my \"apps\" $HOME `id` \\n 'ü' 100%f;\n#"
NOTE = "#!{}\nimport json, sys\nopen({!r}, 'w').write(json.dumps(sys.argv))\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")


def app_image(sandbox, folder):
    """One that notes how it is run."""
    (sandbox.bin / folder).mkdir()
    noted = sandbox.root / "noted"
    image = sandbox.script(f"{folder}/iCode.AppImage", NOTE.format(sys.executable, str(noted)))
    (sandbox.root / "icode.desktop").touch()
    sandbox.setenv(APPIMAGE=image, APPDIR=sandbox.root)
    return str(image), lambda: json.loads(eventually(noted.read_text))


def launch(sandbox, entry, **variables):
    command = [program("gio"), "launch", entry]
    subprocess.run(command, env=sandbox.env | variables, check=True, stdout=subprocess.DEVNULL)


@on_linux
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["My Apps", AWKWARD, "a=b"])
def test_a_desktop_runs_the_app_image_with_its_words_unchanged(sandbox, folder):
    image, noted = app_image(sandbox, folder)
    profile = sandbox.root / AWKWARD
    entry = sandbox.json("desktop", "install", env={"ICODE_HOME": profile})["path"]
    checked = sandbox.run(program("desktop-file-validate"), entry)
    assert (checked.returncode, checked.stdout) == (0, "")
    launch(sandbox, entry)
    assert noted() == [image, "ui", "--native", "--home", str(profile)]


@on_linux
def test_the_launcher_opens_the_window_of_its_profile_and_can_be_removed(sandbox, closed_window):
    sandbox.config(f"[ui]\nport = {free_port()}\n")
    in_an_editors_terminal = {"APPIMAGE": sandbox.home / "Editor.AppImage", "APPDIR": sandbox.home}
    entry = Path(sandbox.json("desktop", "install", env=in_an_editors_terminal)["path"])
    assert entry == sandbox.home / ".local/share/applications/icode.desktop"
    icon = Path(entry.read_text().partition("Icon=")[2].partition("\n")[0])
    assert icon.read_bytes() == ICON.read_bytes()

    launch(sandbox, entry, ICODE_HOME="")
    closed_window.attach().press("Close")
    eventually(lambda: not sandbox.processes(argument="ui.web"))
    assert sandbox.pid("core")

    assert [sandbox.json("desktop", "uninstall")["removed"] for _ in range(2)] == [True, False]
    assert (entry.exists(), icon.exists()) == (False, False)


def test_an_agent_adds_no_launcher(sandbox):
    assert sandbox.refusal("desktop", "install", env={"ICODE_SESSION": "ses_1"})["code"] == "FORBIDDEN"


@pytest.mark.skipif(sys.platform == "win32", reason="it holds a shell script")
def test_a_bundle_runs_its_words_unchanged_and_never_replaces_another(sandbox):
    image, noted = app_image(sandbox, AWKWARD)
    bundle = Bundle(sandbox.home / "Applications")
    for _ in range(2):
        bundle.install(["ui", AWKWARD])
    info = bundle.path / "Contents/Info.plist"
    sandbox.run(bundle.path / "Contents/MacOS" / plistlib.loads(info.read_bytes())["CFBundleExecutable"])
    assert noted() == [image, "ui", AWKWARD]
    bundle.uninstall()
    assert not bundle.path.exists()

    info.parent.mkdir(parents=True)
    info.write_bytes(theirs := plistlib.dumps({"CFBundleIdentifier": "another"}))
    for act in (lambda: bundle.install([]), bundle.uninstall):
        with pytest.raises(IcodeError, match="did not make"):
            act()
    assert info.read_bytes() == theirs


def test_qt_reads_the_icons_of_windows_and_macos(sandbox, closed_window):
    (ico := sandbox.root / "icode.ico").write_bytes(windows_icon())
    Bundle(sandbox.root).install([])
    [icns] = sandbox.root.glob("iCode.app/Contents/Resources/*")
    script = (
        "import sys; from PySide6.QtGui import QGuiApplication, QImage; application = QGuiApplication([]);"
        "print(*(QImage(path).pixelColor(128, 20).name() for path in sys.argv[1:]))"
    )
    assert sandbox.run(sys.executable, "-c", script, ICON, ico, icns).stdout.split() == ["#4652d9"] * 3


@on_linux
def test_an_entry_written_by_hand_is_left_alone(sandbox):
    entry = sandbox.home / ".local/share/applications/icode.desktop"
    entry.parent.mkdir(parents=True)
    entry.write_text("mine")
    assert [sandbox.refusal("desktop", verb)["code"] for verb in ("install", "uninstall")] == ["LAUNCHER_TAKEN"] * 2
    assert entry.read_text() == "mine"
