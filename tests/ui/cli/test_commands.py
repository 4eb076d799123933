import json
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.support import fake_agent
from tests.support.sandbox import eventually


def text(sandbox, *arguments, **options):
    result = sandbox.icode(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_project_is_named_by_id_name_or_path(sandbox, repo):
    (repo / "src").mkdir()
    added = sandbox.json("project", "add", "src", cwd=repo)
    other = sandbox.json("project", "add", "~/src", "--init")
    for name, expected in [(added["id"][:8], added), ("repo", added), (".", added), ("./src", added), ("src", other)]:
        assert sandbox.json("project", "show", name, cwd=repo).items() >= expected.items()
    assert "renamed" in text(sandbox, "project", "set", "~/src", "name", "renamed")
    assert sandbox.json("project", "show", "src", cwd=repo).items() >= added.items()
    assert sandbox.refusal("project", "show", "none")["code"] == "PROJECT_NOT_FOUND"
    assert "Removed renamed" in text(sandbox, "project", "remove", "renamed")
    assert sandbox.json("project", "list") == [added]
    assert "renamed · removed" in text(sandbox, "project", "list", "--all")


def test_settings_and_a_harness_from_them(sandbox, project):
    sandbox.config("[ui]\nthem = 'dark'\n")
    sandbox.json("config", "set", "harness.echo.command", "echo said {prompt}")
    assert text(sandbox, "config", "get", "ui.theme") == "light\n"
    listed = sandbox.icode("config", "list", "--json")
    assert ["echo", "said", "{prompt}"] in [setting["value"] for setting in json.loads(listed.stdout)]
    assert "ui.theme" in listed.stderr
    assert {each["name"]: each["status"] for each in sandbox.json("harness", "list")}["echo"] == "available"
    session = sandbox.json("session", "new", "repo", "--harness", "echo", "--prompt", "-", stdin="héllo\n")
    eventually(lambda: text(sandbox, "session", "read", session["id"]) == "said héllo\n")


def test_work_in_a_shell_is_read_reviewed_and_committed(sandbox, repo, shell):
    name = shell["id"][:8]
    sandbox.json("session", "send", name, "-", stdin="echo new > file; printf '\\e[31m%s\\n' $((6*7))\n")
    eventually(lambda: "\n42\n" in text(sandbox, "session", "read", name))
    snapshot = sandbox.json("session", "read", name, "--ansi")
    assert (snapshot["columns"], snapshot["rows"]) == (120, 40)
    assert "31m42" in text(sandbox, "session", "read", name, "--ansi")

    [file] = sandbox.json("session", "diff", name)["files"]
    assert (file["path"], file["status"], file["added"], file["removed"]) == ("file", "added", 1, 0)
    assert "+new" not in text(sandbox, "session", "diff", name, "--stat")
    subprocess.run(["git", "apply"], input=text(sandbox, "session", "diff", name), text=True, cwd=repo, check=True)
    assert (repo / "file").read_text() == "new\n"

    assert sandbox.refusal("session", "commit", name, "-m", "Add")["code"] == "NOTHING_TO_COMMIT"
    made = sandbox.json("session", "commit", name, "--all", "-m", "-", stdin="Add\n\nWhy.\n")
    assert sandbox.git(repo, "log", "-1", "--format=%H %B", shell["branch"]) == f"{made['commit']} Add\n\nWhy.\n"
    assert "■ Stopped" in text(sandbox, "session", "stop", name)
    assert sandbox.json("session", "restart", name)["incarnation"] == 2


def test_states_needs_and_held_messages_in_words(sandbox, project):
    fake_agent.install(sandbox)
    session = sandbox.json("session", "new", "repo", "--prompt", "hold")
    name = session["id"]
    eventually(lambda: "● Working · Bash" in text(sandbox, "session", "list", "repo"))
    held = sandbox.json("session", "send", name, "never mind")
    assert f"{held['id']}  Held" in text(sandbox, "session", "show", name)
    assert sandbox.json("session", "release", name, held["id"])["status"] == "held"
    assert "Cancelled" in text(sandbox, "session", "unsend", name, held["id"])
    fake_agent.release(session["worktree"])
    eventually(lambda: "✓ Done" in (listed := text(sandbox, "status")) and "unread" in listed)
    sandbox.json("session", "send", name, "permit rm -r build")
    eventually(lambda: "rm -r build" in text(sandbox, "needs"))
    assert "◆ Needs you" in text(sandbox, "status")
    status = sandbox.json("status")
    assert (status["core"]["pid"], status["needs"]) == (sandbox.pid("core"), sandbox.json("needs"))


def test_an_agent_sees_its_own_session_and_nothing_else(sandbox, project):
    lines = ["session show $ICODE_SESSION", "session list", "diag", "ui --no-open", "stop"]
    sandbox.script("nosy", "\n".join(f"{shlex.join(sandbox.command)} {line} --json >> answers" for line in lines))
    sandbox.config("[harness.nosy]\ncommand = ['nosy']\n")
    session = sandbox.json("session", "new", "repo", "--harness", "nosy")
    eventually(lambda: sandbox.json("session", "show", session["id"])["state"] == "exited", timeout=90)
    own, *others = map(json.loads, Path(session["worktree"], "answers").read_text().splitlines())
    assert own["id"] == session["id"]
    assert [other["error"]["code"] for other in others] == ["FORBIDDEN"] * 4


def test_stop_leaves_agents_running_and_diag_starts_no_core(sandbox, shell):
    core = sandbox.pid("core")
    assert sandbox.json("stop") == {"stopped": True, "pid": core, "all": False}
    assert not Path(f"{sandbox.profile.database}-wal").exists()  # so the one file is a whole copy
    report = sandbox.json("diag")
    assert (report["core"]["pid"], report["host"]["reachable"]) == (None, True)
    assert (report["sessions"][0]["state"], report["sessions"][0]["pid"]) == ("live", shell["pid"])
    shutil.rmtree(shell["worktree"])
    assert "missing" in text(sandbox, "diag")
    sandbox.json("stop", "--all")
    eventually(lambda: sandbox.processes() == [])


def test_diag_explains_a_damaged_database_and_its_orphans(sandbox, shell):
    sandbox.json("stop")
    eventually(lambda: not sandbox.processes(argument="actors"))
    sandbox.profile.database.write_text("damaged")
    report = text(sandbox, "diag")
    assert all(word in report for word in ("DB_CORRUPT", "Orphan", shell["id"]))


def test_ui_adds_its_path_and_is_not_fooled_by_a_ui_folder_there(sandbox):
    repo = sandbox.repo(files={"ui/__init__.py": "raise SystemExit('the project was imported')"})
    command = [*sandbox.command, "ui", ".", "--port", "0", "--no-open", "--json"]
    relative_home = sandbox.env | {"ICODE_HOME": "../profile"}
    with subprocess.Popen(command, cwd=repo, env=relative_home, stdout=subprocess.PIPE) as interface:
        try:
            assert json.loads(interface.stdout.readline())["pid"] == interface.pid
            assert [project["path"] for project in sandbox.json("project", "list")] == [str(repo)]
        finally:
            interface.terminate()
