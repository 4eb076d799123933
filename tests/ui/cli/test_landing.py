import json

import click
import pytest

from protocol.tasks import Entrant
from ui.cli.commands.task import entrants


@pytest.mark.parametrize(
    ("harnesses", "models", "expected"),
    [
        ([], [], [("", None)]),
        (["claude"], ["a", "b"], [("claude", "a"), ("claude", "b")]),
        (["codex", "opencode:ollama/x:7b"], ["m"], [("codex", "m"), ("opencode", "ollama/x:7b")]),
    ],
)
def test_who_races(harnesses, models, expected):
    assert entrants(harnesses, models) == [Entrant(*each) for each in expected]
    with pytest.raises(click.UsageError):
        entrants(["a", "b"], ["x", "y", "z"])


def test_from_a_race_to_a_landing(sandbox, workbench, repo, project):
    def task(*words):
        return sandbox.json("task", *words)

    sandbox.json("project", "set", "repo", "check", "test -e a.txt")
    race = task("new", "repo", "write a.txt a; write .icode.toml #", "--harness", "claude", "--harness", "claude:opus")[
        "id"
    ]
    rival = task("new", "repo", "write a.txt other")["id"]
    after = task("new", "repo", "write b.txt b", "--after", race)["id"]
    attempts = task("wait", race)["attempts"]
    assert "claude · opus" in sandbox.icode("task", "compare", race).stdout
    assert task("compare", race, "1", "2")["text"] == ""
    assert task("pick", race, attempts[0]["id"])["session"] == attempts[0]["session"]
    assert task("check", race)["check"] == "passed"
    assert ".icode.toml: It configures the check." in sandbox.icode("task", "diff", race).stderr
    assert "Check passed" in sandbox.icode("task", "list").stdout
    task("wait", rival)
    assert "after a commit of its 2 uncommitted files" in sandbox.icode("land", race, "--dry-run").stdout

    (repo / "a.txt").write_text("mine\n")
    assert sandbox.refusal("land", race)["code"] == "LANDING_WAITS"
    assert sandbox.json("landing", "cancel")["state"] == "cancelled"
    (repo / "a.txt").unlink()
    result = sandbox.icode("land", race, rival, "--json")
    landing = json.loads(result.stdout)
    assert (result.returncode, landing["landed"], [each["task"] for each in landing["returned"]]) == (
        1,
        [race],
        [rival],
    )
    assert "It conflicts with main" in sandbox.icode("landing", "show").stdout
    task("wait", after)
    assert sandbox.refusal("landing", "undo")["code"] == "BUILT_UPON"
    assert "Landed" in sandbox.icode("land", after).stdout
    assert [each["state"] for each in sandbox.json("landing", "list")] == ["landed", "landed", "cancelled"]
    assert task("send-back", rival)["attempts"][-1]["cause"] == "fix"


def test_the_stages_and_the_inbox(sandbox, workbench, github, repo, project):
    def task(*words):
        return sandbox.json("task", *words)

    hub = github.host(repo)
    id = task("quick-start")["id"]
    task("wait", id, "--needs")
    task("plan", id, "Do; write a.txt a; end")
    assert sandbox.icode("task", "plan", id).stdout == "Do; write a.txt a; end\n"
    task("stage", id, "implementing")
    assert task("wait", id)["pulls"][0]["request"]["ci"] == "none"
    assert hub.pulls[1].url in sandbox.icode("task", "show", id).stdout
    assert "Nothing was pushed" in sandbox.icode("task", "rebase", id).stdout
    assert task("gate", id)["stage"] == task("publish", id)["stage"] == "review"
    assert task("merge", id, "--method", "merge")["outcome"] == "merged"

    sandbox.json("config", "set", "github.reviews", "list")
    asking, kept, dropped = (
        hub.open_pull("theirs", author="bob", reviewers=["me"]),
        hub.open_pull("b"),
        hub.open_pull("c"),
    )
    assert "Asks you" in sandbox.icode("inbox").stdout
    review = sandbox.json("inbox", "review", "repo", asking.number)["id"]
    task("wait", review)
    assert task("submit", review, "--approve")["outcome"] == "reviewed"
    assert sandbox.json("inbox", "import", "repo", kept.number)["stage"] == "backlog"
    assert sandbox.json("inbox", "close", "repo", dropped.number)["state"] == "closed"
    assert sandbox.json("inbox")["items"] == []
