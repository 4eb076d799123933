import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from protocol.projects import AddProject
from protocol.sessions import ListSessions, NewSession
from tests.support.sandbox import eventually


def traces(sandbox, workbench, repo):
    """Sessions, branches, registered worktrees and folders."""
    return (
        workbench.call(ListSessions()),
        sandbox.git(repo, "for-each-ref", "--format=%(refname)"),
        sandbox.git(repo, "worktree", "list").count("\n"),
        list(sandbox.profile.home.glob("worktrees/*/*")),
    )


NOTHING = [], "refs/heads/main", 0, []


def test_each_session_has_its_own_branch_and_worktree_at_head(sandbox, workbench):
    project = workbench.project()
    Path(project.path, "README.md").write_text("uncommitted, and mine")
    with ThreadPoolExecutor(8) as pool:
        clients = [sandbox.client() for _ in range(8)]
        sessions = list(pool.map(lambda client: client.call(NewSession(project.id, "shell")), clients))

    assert len({session.worktree for session in sessions}) == 8
    for session in sessions:
        assert (session.state, session.incarnation, session.base_branch) == ("live", 1, "refs/heads/main")
        assert Path(session.worktree).is_relative_to(sandbox.profile.home)
        assert sandbox.git(session.worktree, "branch", "--show-current") == f"icode/{session.id}"
        assert Path(session.worktree, "README.md").read_text() == "# A project\n"


def test_a_given_base_and_branch(sandbox, workbench):
    repo = workbench.project().path
    sandbox.git(repo, "tag", "v1")
    sandbox.git(repo, "commit", "--allow-empty", "-m", "Later")
    session = workbench.session(harness="shell", base="v1", branch="fix/login")
    assert (session.branch, session.base_branch) == ("fix/login", None)
    assert sandbox.git(session.worktree, "rev-parse", "HEAD") == sandbox.git(repo, "rev-parse", "v1")


def test_refusals_leave_nothing_behind(sandbox, workbench):
    project = workbench.project()
    cases = [
        ({"harness": "nobody"}, "UNKNOWN_HARNESS"),
        ({"harness": "codex"}, "HARNESS_MISSING"),
        ({"base": "nowhere"}, "BASE_NOT_FOUND"),
        ({"branch": "main"}, "BRANCH_EXISTS"),
        ({"branch": "--force"}, "BAD_BRANCH_NAME"),
        ({"harness": "shell", "prompt": "hello"}, "BAD_VALUE"),
        ({"prompt": "x" * 100_001}, "TEXT_TOO_LONG"),
    ]
    assert [(options, workbench.refusal(NewSession(project.id, **options)).code) for options, _ in cases] == cases
    sandbox.git(project.path, "bisect", "start")
    assert workbench.refusal(NewSession(project.id)).code == "REPOSITORY_BUSY"
    assert traces(sandbox, workbench, project.path) == NOTHING


def test_a_repository_with_no_commit_is_refused(sandbox, workbench):
    sandbox.git(sandbox.root, "init", "empty")
    assert (
        workbench.refusal(NewSession(workbench.call(AddProject(str(sandbox.root / "empty"))).id)).code == "NO_COMMITS"
    )


@pytest.mark.parametrize("failing", ["hook", "program"])
def test_a_creation_that_fails_half_way_is_taken_back(sandbox, workbench, failing):
    project = workbench.project()
    if failing == "hook":
        sandbox.script("hook", "echo 'no, thanks' >&2; exit 1").rename(Path(project.path, ".git/hooks/post-checkout"))
    else:
        sandbox.script("claude", "#!/no/such/interpreter")
    error = workbench.refusal(NewSession(project.id, "claude"))
    assert ("no, thanks" if failing == "hook" else "claude") in error.message
    assert traces(sandbox, workbench, project.path) == NOTHING


def test_a_creation_that_a_crash_cut_short_is_taken_back_at_start_up(sandbox, workbench):
    project, fifo = workbench.project(), sandbox.root / "fifo"
    os.mkfifo(fifo)
    sandbox.script("hook", f"cat {fifo}").rename(Path(project.path, ".git/hooks/post-checkout"))
    command = [*sandbox.command, "session", "new", project.id]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL), fifo.open("w"):
        workbench.kill_core()
        eventually(lambda: traces(sandbox, workbench, project.path) == NOTHING)
        assert sandbox.processes(argument=str(fifo)) == []


def test_an_agent_gets_its_own_variables_and_none_of_a_parent_agent(sandbox, workbench):
    sandbox.setenv(CLAUDECODE=1, CODEX_THREAD_ID="parent", GIT_DIR="/elsewhere", MINE="kept")
    repo = sandbox.root / "repo"
    sandbox.run("env", "-u", "GIT_DIR", "sh", "-c", f"git init {repo} && git -C {repo} commit --allow-empty -m x")
    session = workbench.call(NewSession(workbench.call(AddProject(str(repo))).id, "claude", "run env > env.txt"))
    workbench.wait(session, activity="done")
    variables = dict(line.split("=", 1) for line in Path(session.worktree, "env.txt").read_text().splitlines())
    assert (variables["MINE"], variables["PWD"], variables["ICODE_SESSION"]) == ("kept", session.worktree, session.id)
    assert variables.keys() & {"CLAUDECODE", "CODEX_THREAD_ID", "GIT_DIR", "VIRTUAL_ENV"} == set()
