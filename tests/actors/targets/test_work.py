"""On a guest everything works as it does locally."""

import http.client
import json

from protocol.editor import KeepText, ReadText
from protocol.projects import CompleteFolder
from protocol.workspace import ListPorts, OpenTerminal
from tests.support import fake_agent
from tests.support.mira import act, answer
from tests.support.sandbox import eventually


def test_a_session_from_setup_to_removal(sandbox, workbench, remote):
    guest = remote.guest
    guest.script("make-ready", "echo $ICODE_PROJECT_ROOT > ready.log")
    project = workbench.project(files={"a.txt": "one\n", ".gitignore": "*.log\n"})
    workbench.set(setup="make-ready")
    session = workbench.wait(workbench.session("write b.txt hello; permit rm -r build"), activity="waiting")
    worktree = workbench.worktree(session)
    assert (project.target, session.target) == (guest.name, guest.name)
    assert (worktree / "ready.log").read_text() == f"{project.path}\n"
    assert workbench.needs() == [("permission", session.id, "Bash: rm -r build")]
    workbench.type(session, "\r")
    workbench.wait(session, activity="done", checkpoints_taken=2)

    def icode(*arguments, **options):
        return sandbox.json(*arguments[:2], session.id, *arguments[2:], **options)

    assert [file["path"] for file in icode("session", "diff")["files"]] == ["b.txt"]
    [text] = sandbox.client().subscribe(ReadText(session.id, "a.txt"))
    workbench.call(KeepText(session.id, "a.txt", "an editor", text.origin, b"two\n"))
    icode("file", "save", "a.txt")
    assert (worktree / "a.txt").read_text() == "two\n"
    assert "hello" in json.dumps(icode("file", "search", "hello"))
    icode("session", "rewind", icode("session", "checkpoints")[1]["id"])
    assert (worktree / "a.txt").read_text() == "one\n"
    icode("session", "commit", "--all", "-m", "Add b")
    assert guest.git(project.path, "log", "-1", "--format=%s", session.branch) == "Add b"

    report = sandbox.json("diag")
    assert report["healthy"]
    assert [(it["state"], it["worktree_state"], it["pid"]) for it in report["sessions"]] == [
        ("live", "ok", session.pid)
    ]
    assert [(it["name"], it["state"]) for it in report["targets"]] == [(guest.name, "connected")]
    assert f"Process {report['targets'][0]['host']['pid']}" in sandbox.icode("diag").stdout

    guest.git(project.path, "merge", session.branch)
    icode("session", "remove", "--stop")
    assert not worktree.exists()
    icode("session", "restore")
    assert (worktree / "ready.log").exists()
    assert not {"worktrees", "trash", "trials"} & {path.name for path in sandbox.profile.home.iterdir()}


def test_tasks_use_their_tools_meet_on_the_radar_pass_a_gate_and_land(sandbox, workbench, desk, remote):
    project = workbench.project(files={".gitignore": "*.log\n"})
    workbench.set(check="test ! -e broken")
    first = desk.reviewed(
        'tool set_title {"title": "Named there"}; write a.txt one; run icode session show $ICODE_SESSION > tasks.log'
    )
    assert first.title == "Named there"
    assert first.session in (desk.worktree(first) / "tasks.log").read_text()
    second = desk.reviewed("write a.txt two")
    assert [entry["files"] for entry in sandbox.json("radar")] == [["a.txt"]]
    planned = desk.wait(desk.planned("write c.txt three"), stage="review")
    assert len(fake_agent.errands(sandbox.home)) == 1

    landing = desk.land(first, second, planned)
    assert [car.id for car in landing.cars if car.returned] == [second.id]
    assert remote.guest.git(project.path, "show", "main:a.txt", "main:c.txt") == "one\nthree"
    sandbox.json("landing", "undo", landing.id)
    assert remote.guest.git(project.path, "log", "--format=%s") == "First commit"


def test_mira_runs_there_and_reads_there(sandbox, workbench, mira, wsl):
    workbench.project(files={"far.txt": "over there\n"})
    (sandbox.bin / "claude").rename(wsl.guest.bin / "claude")
    found = {it["name"]: it["status"] for it in sandbox.json("harness", "list", "--target", wsl.guest.name)}
    here = {it["name"]: it["status"] for it in sandbox.json("harness", "list")}
    assert (found["claude"], here["claude"]) == ("available", "missing")

    sandbox.json("config", "set", "mira.target", "wsl:Ubuntu-24.04")
    reading = answer("Looking.", act("read_file", project="repo", path="far.txt"))
    assert mira.tell("What is in it?", reading, answer("I have read it.")).reply == "I have read it."
    assert "over there" in mira.asked[-1]["text"]
    assert (wsl.guest.profile.home / "scratch").is_dir()


def test_a_server_on_an_ssh_guest_is_reached_through_the_relay(ports_alone, workbench, ssh):
    workbench.project(files={"index.html": "served there"})
    workbench.set(run="python3 -m http.server --bind 127.0.0.1 $ICODE_PORT")
    session = workbench.session(harness="shell")
    workbench.call(OpenTerminal(session.id, "run"))
    listening = eventually(lambda: (found := workbench.call(ListPorts(session.id))).ports and found)
    assert listening.ports == [session.port] != listening.local
    browser = http.client.HTTPConnection("127.0.0.1", listening.local[0])
    browser.request("GET", "/")
    assert browser.getresponse().read() == b"served there"
    assert not [each for relay in ssh.guest.relays() for each in relay.net_connections() if each.status == "LISTEN"]


def test_each_target_has_its_own_slots(sandbox, workbench, desk, wsl):
    assert sandbox.json("target", "slots", wsl.guest.name, "1")["slots"] == 1
    first, second = desk.working(), desk.new("hold")
    workbench.guest = None
    desk.working(project="here")
    workbench.guest = wsl.guest
    assert desk.show(second).status == "queued"
    assert sandbox.refusal("task", "new", "here", "--also", "repo", "both")["code"] == "BAD_VALUE"
    assert sandbox.refusal("target", "slots", "local", "0")["code"] == "BAD_VALUE"
    sandbox.json("target", "slots", wsl.guest.name)
    desk.wait(second, status="running")
    assert desk.show(first).status == "running"


def test_distros_are_listed_and_their_windows_paths_accepted(sandbox, workbench, wsl):
    sandbox.setenv(WSL_UTF8=1)
    assert [(it["name"], it["state"]) for it in sandbox.json("target", "list")] == [
        ("local", "connected"),
        ("wsl:ubuntu-24.04", "idle"),
    ]
    repo = wsl.guest.repo("my shop", {"src/a.py": ""})
    inside = str(repo).replace("/", "\\")
    added = sandbox.json("project", "add", rf"\\wsl$\Ubuntu-24.04{inside}\src")
    assert (added["target"], added["path"]) == (wsl.guest.name, str(repo))
    assert sandbox.json("project", "add", f"//wsl.localhost/ubuntu-24.04{repo}")["id"] == added["id"]
    assert sandbox.json("project", "show", rf"\\wsl.localhost\Ubuntu-24.04{inside}")["id"] == added["id"]
    [folder] = workbench.call(CompleteFolder(rf"\\wsl$\Ubuntu-24.04{inside[:-2]}"))
    assert (folder.path, folder.repository) == (rf"\\wsl$\Ubuntu-24.04{inside}", True)
    assert [it.path for it in workbench.call(CompleteFolder(str(repo)[:-2], wsl.guest.name))] == [str(repo)]


def test_a_plain_wsl_shell_opens_in_a_local_checkout(sandbox, workbench, guests):
    guests("wsl")
    shells = [it["name"] for it in sandbox.json("harness", "list") if not it["agent"]]
    assert shells == ["shell", "wsl:Ubuntu-24.04"]
    session = workbench.session(harness="wsl:Ubuntu-24.04")
    workbench.send(session, 'echo "in $WSL_DISTRO_NAME at ${PWD##*/}"')
    workbench.shows(session, f"in Ubuntu-24.04 at {session.id}")
    assert session.harness_title == "WSL: Ubuntu-24.04"


def test_the_editor_opens_here_with_the_guests_folder(sandbox, workbench, ssh):
    sandbox.script("code", f'printf "%s\\n" "$@" > {sandbox.root}/opened')
    session = workbench.session(harness="shell")
    sandbox.json("session", "edit", session.id)
    eventually(lambda: (sandbox.root / "opened").read_text() == f"--remote\nssh-remote+buildbox\n{session.worktree}\n")
    sandbox.script("other", f'echo "$@" > {sandbox.root}/opened')
    sandbox.json("config", "set", "editor.command", "other")
    assert "{host}" in sandbox.refusal("session", "edit", session.id)["remedy"]
    sandbox.json("config", "set", "editor.command", "other ssh://{host}{path}")
    sandbox.json("session", "edit", session.id)
    eventually(lambda: (sandbox.root / "opened").read_text() == f"ssh://buildbox{session.worktree}\n")


def test_stopping_everything_ends_the_guests_host_too(sandbox, workbench, wsl):
    session = workbench.wait(workbench.session("hold"), activity="working")
    assert sandbox.refusal("host", "restart", "--target", wsl.guest.name)["sessions"] == [session.id]
    assert sandbox.json("host", "restart") == []
    assert workbench.show(session).state == "live"
    sandbox.json("stop", "--all")
    eventually(lambda: not sandbox.processes())
    assert workbench.show(session).interrupted


def test_a_persons_shell_on_a_guest_starts_no_core_there(workbench, wsl):
    session = workbench.session(harness="shell")
    workbench.send(session, "icode status")
    workbench.shows(session, "This is a guest's iCode")
