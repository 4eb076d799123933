"""A guest's first use, and what it is told when that cannot work."""

import subprocess
import sys

import pytest

from protocol.projects import CompleteFolder
from protocol.targets import ConnectTarget
from tests.support.sandbox import eventually

pytestmark = pytest.mark.fresh_guests


def tools_without(sandbox, *names):
    """A PATH, on which a login shell then stays."""
    folder = sandbox.root / "fewer"
    folder.mkdir()
    for tool in (sandbox.root / sandbox.env["PATH"].split(":")[-1]).iterdir():
        if not tool.name.startswith(names):
            (folder / tool.name).symlink_to(tool.readlink())
    home = sandbox.root / "other-home"
    home.mkdir()
    (home / ".bash_profile").write_text(f"export PATH={folder}\n")
    return {"PATH": str(folder), "HOME": str(home)}


def test_it_is_installed_once_with_progress_and_without_the_interface(sandbox, workbench, remote):
    (sandbox.home / ".bashrc").write_text("echo Welcome to the build box\n")
    steps = remote.steps()
    assert any(step.detail.startswith("Sending iCode: ") for step in steps)
    assert (steps[-1].state, steps[-1].detail.split(",")[0].split()[0]) == ("connected", "Linux")
    [libraries] = remote.guest.profile.home.glob("program/lib/*/site-packages")
    installed = {path.name for path in libraries.iterdir()}
    assert {"hostd", "trio", "ui"} <= installed
    assert not {"actors", "nicegui", "apsw", "pip", "mcp"} & installed and not (libraries / "ui/web").exists()

    (libraries / "kept").touch()
    workbench.kill_core()
    assert remote.steps()[-1].state == "connected"
    assert (libraries / "kept").exists()


def test_another_version_is_replaced_under_a_running_agent(sandbox, workbench, wsl):
    session = workbench.wait(workbench.session("write a.txt hello"), activity="done")
    program = wsl.guest.profile.home / "program"
    key = (program / "key").read_text()
    workbench.kill_core()
    (program / "key").write_text("of an earlier version")
    workbench.wait(session, state="live", pid=session.pid)
    assert (program / "key").read_text() == key
    workbench.send(session, "run icode session show $ICODE_SESSION > shown")
    eventually(lambda: session.branch in (workbench.worktree(session) / "shown").read_text())


def test_a_python_without_ensurepip_will_do(sandbox, workbench, guests):
    guest = guests("wsl")
    hiding = "import sys; sys.modules['ensurepip'] = sys.modules['pip'] = None; code = sys.argv.pop(1); exec(code)"
    guest.script("python3", f'shift 2; exec {sys._base_executable} -I -c "{hiding}" "$@"')
    assert subprocess.run([guest.bin / "python3", "-I", "-c", "import ensurepip"], capture_output=True).returncode
    assert sandbox.json("target", "connect", guest.name)["state"] == "connected"


@pytest.mark.parametrize(("lacks", "told"), [("python", "has no Python 3.11 or newer"), ("git", "has no git")])
def test_it_is_told_what_it_lacks(sandbox, guests, lacks, told):
    guest = guests("wsl", **tools_without(sandbox, lacks))
    error = sandbox.refusal("project", "add", "~/shop", "--target", guest.name)
    assert (error["code"], error["message"]) == ("GUEST_UNFIT", f"{guest.name} {told}.")


def test_an_older_python_is_passed_over_for_a_newer(sandbox, guests):
    guest = guests("wsl")
    guest.script("python3", "exit 1")
    guest.script("python3.11", "exit 1")
    (guest.bin / "python3.12").symlink_to(sys._base_executable)
    assert sandbox.json("target", "connect", guest.name)["state"] == "connected"


def test_bytes_that_change_on_the_way_are_not_installed(sandbox, guests):
    guest = guests("wsl")
    guest.script("python3", f'stdbuf -o0 tr "\\377" "\\376" | {sys._base_executable} "$@"')
    error = sandbox.refusal("target", "connect", guest.name)
    assert (error["code"], "checksum" in error["message"]) == ("GUEST_INSTALL_FAILED", True)
    assert not list(guest.outside(guest.disk).iterdir())


def test_ssh_keeps_its_host_check_and_a_refusal_is_not_tried_again(sandbox, workbench, ssh):
    workbench.project()
    known = ssh.guest.known_hosts.read_text()
    ssh.guest.known_hosts.write_text("")
    workbench.kill_core()
    eventually(lambda: ssh.info.state == "failed")
    assert "Host key verification failed" in ssh.info.detail
    ssh.guest.known_hosts.write_text(known)
    assert workbench.refusal(CompleteFolder("~/", ssh.guest.name)).code == "TARGET_UNREACHABLE"
    assert sandbox.refusal("session", "new", "repo")["code"] == "TARGET_UNREACHABLE"
    assert ssh.steps()[-1].state == "connected"


def test_the_persons_forwardings_and_commands_stay_out_of_it(sandbox, ssh):
    with ssh.guest.config.open("a") as config:
        config.write(" RemoteForward 0 127.0.0.1:9\n RemoteCommand echo mine\n RequestTTY force\n")
        config.write(f" ControlMaster auto\n ControlPath {sandbox.root}/shared\nHost *.lan b !c\n")
    assert [it["name"] for it in sandbox.json("target", "list")] == ["local", "ssh:buildbox", "ssh:b"]
    assert ssh.steps()[-1].state == "connected"
    assert not (sandbox.root / "shared").exists()
    [carrier] = ssh.guest.carriers()
    assert not [each for each in carrier.net_connections() if each.status == "LISTEN"]


def test_what_the_launcher_says_is_told(sandbox, guests):
    assert sandbox.refusal("target", "connect", "wsl:Debian")["code"] == "LAUNCHER_MISSING"
    guests("wsl")
    message = sandbox.refusal("target", "connect", "wsl:Debian")["message"]
    assert message.startswith("wsl:debian cannot be reached. There is no distribution with the supplied name. Error")
    assert "wsl:debian" not in [it["name"] for it in sandbox.json("target", "list")]


def test_a_name_is_never_an_option_or_a_command(workbench):
    for name in ["ssh:-oProxyCommand=x", "ssh:a b", "ssh:a;b", "ssh:", "wsl:-e", "wsl:$(x)", "ssh:a\n", "box", "ssh:é"]:
        with pytest.raises(Exception, match="There is no target"):
            list(workbench.sandbox.client().subscribe(ConnectTarget(name)))
