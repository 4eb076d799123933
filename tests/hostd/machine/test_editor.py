import os

import pytest

from hostd.machine import editor
from hostd.machine.service import Machine
from protocol.errors import IcodeError
from protocol.machine import OpenEditor
from tests.support.sandbox import eventually

RECORD = 'printf "%s\\n" "$@" > "$HOME/new"; mv "$HOME/new" "$HOME/arguments"'


@pytest.fixture(autouse=True)
def only_scripted_editors(monkeypatch):
    """The sandbox's PATH would lead to an editor that is installed on this machine."""
    monkeypatch.setattr(editor, "EDITORS", ("first-editor", "second-editor", "third-editor"))


@pytest.fixture
def folder(sandbox):
    (path := sandbox.root / "my $(touch x); 'folder' {path}").mkdir()
    return path


async def open_in(folder, *command):
    return await Machine().handlers[OpenEditor](OpenEditor(str(folder), list(command)))


def arguments(sandbox):
    eventually((sandbox.home / "arguments").exists)
    return (sandbox.home / "arguments").read_text().splitlines()


async def test_the_first_known_editor_gets_the_folder_as_one_argument(sandbox, folder):
    sandbox.script("second-editor", RECORD)
    sandbox.script("third-editor", "exit 1")
    assert await open_in(folder) == "second-editor"
    assert arguments(sandbox) == [str(folder)]


async def test_the_setting_places_the_path(sandbox, folder):
    assert await open_in(folder, str(sandbox.script("mine", RECORD)), "--dir={path}", "-n") == "mine"
    assert arguments(sandbox) == [f"--dir={folder}", "-n"]


async def test_an_editor_that_stays_is_left_running_in_a_session_of_its_own(sandbox, folder):
    sandbox.script("stays", "exec sleep 600")
    await open_in(folder, "stays")
    [process] = sandbox.processes()
    assert os.getsid(process.pid) == process.pid
    process.kill()


async def test_each_failure_names_its_cause(sandbox, folder, monkeypatch):
    monkeypatch.setattr(editor, "START_SECONDS", 60)
    sandbox.script("fails", "echo cannot open display >&2; exit 3")
    sandbox.script("broken", "#!/no/such/interpreter\n")
    for path, command, code, cause in [
        (folder, [], "EDITOR_MISSING", "first-editor"),
        (folder, ["absent"], "EDITOR_MISSING", "`absent` is not on"),
        (folder, ["fails"], "EDITOR_FAILED", "exit code 3.\ncannot open display"),
        (folder, ["broken"], "EDITOR_FAILED", "could not be run"),
        (folder / "gone", ["fails"], "PATH_NOT_FOUND", "gone"),
    ]:
        with pytest.raises(IcodeError) as caught:
            await open_in(path, *command)
        assert (caught.value.code, cause in caught.value.message) == (code, True), caught.value
