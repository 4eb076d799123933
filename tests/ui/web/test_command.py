"""Starting and ending the interface."""

import json
import socket
import sys

import psutil
import pytest

from tests.support.pages import COMMAND, ControlRoom
from tests.support.sandbox import eventually


def test_it_listens_on_loopback_only_and_ends_quietly_on_ctrl_c(sandbox, interface):
    listening = [c.laddr.ip for c in psutil.Process(interface.pid).net_connections() if c.status == "LISTEN"]
    assert "127.0.0.1" in listening
    assert set(listening) <= {"127.0.0.1", "::1"}
    assert interface.stop() == 0
    assert sandbox.logs()["interface.log"] == ""
    assert not (sandbox.home / ".nicegui").exists()


def test_a_second_one_opens_the_first_with_a_fresh_link(sandbox, interface, page):
    opened = sandbox.root / "opened"
    browser = sandbox.script("a-browser", f'printf %s "$1" > {opened}')
    second = sandbox.run(*COMMAND, "--json", env={"BROWSER": browser})

    assert second.returncode == 0, second.stderr
    link = json.loads(second.stdout)["url"]
    assert link != interface.link
    eventually(lambda: opened.read_text() == link)
    interface.link = link
    ControlRoom(page, interface).sign_in()


@pytest.mark.cold  # a fork shows the environment of its origin
def test_a_taken_port_is_explained_and_the_core_has_no_variable_of_the_interface(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        sandbox.config(f"[ui]\nport = {port}\n")
        result = sandbox.run(*COMMAND, "--no-open")
    assert result.returncode == 1
    assert f"listens on port {port}" in result.stderr
    assert "--port" in result.stderr
    assert "NICEGUI_STORAGE_PATH" not in psutil.Process(sandbox.pid("core")).environ()


def test_a_damaged_database_is_reported_without_a_traceback(sandbox):
    sandbox.config("")
    sandbox.profile.database.write_text("not a database")
    result = sandbox.run(*COMMAND, "--no-open", "--json")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"], result.stderr) == (1, "DB_CORRUPT", "")


def test_so_is_a_profile_that_cannot_be_made(sandbox):
    (sandbox.root / "file").touch()
    result = sandbox.run(*COMMAND, "--no-open", "--json", env={"ICODE_HOME": str(sandbox.root / "file/profile")})
    assert (json.loads(result.stdout)["error"]["code"], result.stderr) == ("PROFILE_UNUSABLE", "")


def test_an_agent_gets_no_link(sandbox, interface):
    result = sandbox.run(*COMMAND, "--no-open", "--json", env={"ICODE_SESSION": "ses_1"})
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (1, "FORBIDDEN")


def test_ctrl_c_during_an_import_prints_nothing(sandbox):
    sandbox.client()  # or the interface would leave one starting
    for module, library in [("ui.cli", "click"), ("ui.web", "click"), ("ui.web", "nicegui"), ("actors.demo", "click")]:
        (folder := sandbox.root / f"{module}-{library}").mkdir()
        (folder / f"{library}.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
        as_in_a_terminal = "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        program = f"{as_in_a_terminal}; runpy.run_module({module!r}, run_name='__main__')"
        result = sandbox.run(sys.executable, "-P", "-c", program, env={"PYTHONPATH": str(folder)})
        assert (result.returncode, result.stdout, result.stderr) == (130, "", ""), (module, library)
