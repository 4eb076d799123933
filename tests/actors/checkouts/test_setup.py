"""From a new worktree to one that is ready to run, and the terminals beside the agent."""

import sys
from pathlib import Path

import psutil

from protocol.recipes import ApproveRecipe, ShowRecipe
from protocol.sessions import ListSessions, RestartSession, StopSession, WakeSession
from protocol.workspace import CloseTerminal, ListPorts, OpenTerminal, RunSetup, SkipSetup
from tests.support import fake_agent
from tests.support.sandbox import eventually

UNTIL_GO = "echo installing; until [ -e ../go ]; do sleep 0.05; done"


def test_setup_runs_in_sight_before_the_agent_with_copies_ports_and_root(workbench):
    project = workbench.project(files={".gitignore": ".env\nready\n"})
    Path(project.path, ".env").write_text("KEY=1\n")
    workbench.set(copy=".env", setup=f'{UNTIL_GO}\necho "$ICODE_PORT $ICODE_PROJECT_ROOT $(cat .env)" > ready')
    first, second = workbench.session("run cat ready"), workbench.session()
    assert (first.state, first.pid) == ("preparing", None)
    assert abs(first.port - second.port) >= 10
    workbench.shows(workbench.side(first, "setup"), "\ninstalling")
    assert workbench.refusal(WakeSession(first.id)).code == "SESSION_PREPARING"

    workbench.kill_core()
    Path(first.worktree, "../go").touch()
    workbench.wait(first, activity="done")
    workbench.shows(first, f"{first.port} {project.path} KEY=1")
    assert [each.id for each in workbench.call(ListSessions())] == [first.id, second.id]


def test_a_failed_setup_is_a_need_with_its_output_and_can_be_retried(workbench):
    workbench.set(setup="test -e ../mended || { echo no such package; exit 4; }")
    session = workbench.wait(workbench.session("hello"), state="setup_failed")
    [(kind, _, summary)] = workbench.needs()
    assert kind == "setup_failed"
    assert summary.startswith("Setup exited with code 4.")
    assert summary.endswith("\nno such package")

    workbench.call(RestartSession(session.id))
    workbench.wait(session, state="setup_failed", incarnation=0)
    Path(session.worktree, "../mended").touch()
    workbench.call(RunSetup(session.id))
    assert len(workbench.wait(session, activity="done").terminals) == 1
    assert (fake_agent.prompts(session.worktree), workbench.needs()) == (["hello"], [])


def test_a_setup_can_be_stopped_or_skipped(workbench):
    workbench.set(setup=UNTIL_GO)
    stopped, skipped = workbench.session("one"), workbench.session("two")
    first = workbench.side(stopped, "setup")
    assert workbench.call(RestartSession(first.id)).state == "preparing"
    assert workbench.side(stopped, "setup").id != first.id
    assert workbench.call(StopSession(stopped.id)).detail.startswith("Setup was stopped.")
    for session, prompt in ((stopped, "one"), (skipped, "two")):
        assert workbench.call(SkipSetup(session.id)).state == "live"
        workbench.wait(session, detail=f"Finished: {prompt}")
        assert workbench.side(session, "setup").state == "exited"


def test_a_setup_that_ends_with_the_host_has_failed(sandbox, workbench):
    workbench.set(setup=UNTIL_GO)
    session = workbench.session()
    sandbox.kill("host")
    assert workbench.wait(session, state="setup_failed").detail.startswith("Setup was cut short.")


def test_the_repositorys_commands_run_only_as_approved(sandbox, workbench):
    recipe = 'setup = "sh setup.sh"\nrun = "touch ran"\n'
    project = workbench.project(files={".icode.toml": recipe, "setup.sh": "touch marker\n"})
    session = workbench.wait(workbench.session(), activity="idle", setup_skipped=True, terminals=[])
    assert "icode project approve" in sandbox.icode("session", "show", session.id).stdout
    assert {workbench.refusal(each).code for each in (RunSetup(session.id), OpenTerminal(session.id, "run"))} == {
        "NOT_APPROVED"
    }

    workbench.call(ApproveRecipe(project.id, workbench.call(ShowRecipe(project.id)).unapproved.digest))
    assert not workbench.call(RunSetup(session.id)).setup_skipped
    eventually(Path(session.worktree, "marker").exists)

    Path(session.worktree, "setup.sh").write_text("touch by-the-agent\n")
    eventually(lambda: workbench.side(session, "setup").state == "exited")
    assert workbench.refusal(RestartSession(workbench.side(session, "setup").id)).code == "NOT_APPROVED"


def test_the_default_base_is_fetched_and_submodules_are_there(sandbox, workbench):
    library, upstream = sandbox.repo("library", {"lib.py": "x = 1\n"}), sandbox.repo("upstream")
    allow = ("-c", "protocol.file.allow=always")
    sandbox.git(upstream, *allow, "submodule", "add", library, "vendor")
    sandbox.git(upstream, "commit", "-m", "Add the library")
    sandbox.git(sandbox.root, *allow, "clone", "--recurse-submodules", upstream, "clone")
    sandbox.git(upstream, "commit", "--allow-empty", "-m", "Not fetched yet")
    project = sandbox.json("project", "add", sandbox.root / "clone")["id"]
    sandbox.json("project", "set", project, "base", "origin/main")

    session = sandbox.json("session", "new", project, "--prompt", "run cat vendor/lib.py")
    eventually(lambda: "x = 1" in sandbox.icode("session", "read", session["id"]).stdout)
    assert session["start_commit"] == sandbox.git(upstream, "rev-parse", "HEAD")


def test_run_is_joined_while_it_runs_shows_its_port_and_ends_when_closed(ports_alone, workbench):
    session = workbench.session()
    assert workbench.refusal(OpenTerminal(session.id, "run")).code == "NO_COMMAND"
    workbench.set(run=f"{sys.executable} -m http.server --bind 127.0.0.1 $ICODE_PORT")
    run = workbench.call(OpenTerminal(session.id, "run"))
    eventually(lambda: workbench.call(ListPorts(session.id)).ports == [session.port])

    workbench.kill_core()
    assert workbench.call(OpenTerminal(session.id, "run")).pid == run.pid
    assert workbench.call(CloseTerminal(run.id)).terminals == []
    assert not psutil.pid_exists(run.pid)
    assert workbench.refusal(CloseTerminal(session.id)).code == "BAD_VALUE"


def test_a_command_has_the_agents_role_and_a_shell_the_persons(sandbox, workbench):
    session = workbench.session()
    workbench.set(check="icode session show $ICODE_SESSION && icode session list")
    check = sandbox.json("session", "check", session.id)
    workbench.shows(workbench.side(session, "check"), "FORBIDDEN")
    assert (check["parent"], session.branch in workbench.screen(workbench.side(session, "check"))) == (session.id, True)

    shell = sandbox.json("session", "shell", session.id)
    sandbox.json("session", "send", shell["id"], "echo $PWD:$ICODE_PORT:$ICODE_SESSION:")
    workbench.shows(workbench.side(session, "shell"), f"{session.worktree}:{session.port}::")
    assert sandbox.json("diag")["orphans"] == []


def test_the_checkout_opens_in_the_editor(sandbox, workbench):
    sandbox.script("code", f'echo "$@" > {sandbox.root}/opened')
    session = workbench.session()
    assert sandbox.json("session", "edit", session.id) == {"editor": "code"}
    eventually(lambda: (sandbox.root / "opened").read_text() == f"{session.worktree}\n")
