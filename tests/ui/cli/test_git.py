from pathlib import Path

import pytest


@pytest.fixture
def file(sandbox, shell):
    (path := Path(shell["worktree"], "menu.txt")).write_text("tea\ncoffee\njuice\n")
    return path


def test_from_lines_to_a_push(sandbox, repo, shell, file):
    id = shell["id"]
    sandbox.json("git", "stage", id, "menu.txt", "--added", "1, 3")
    assert "+tea\n+juice\n" in sandbox.icode("session", "diff", id, "--staged").stdout
    status = sandbox.icode("git", "status", id).stdout
    assert [line.split()[0] for line in status.splitlines() if "menu.txt" in line] == ["staged", "unstaged"]
    assert sandbox.refusal("git", "discard", id, ".", "--if-version", "old")["code"] == "DIFF_CHANGED"
    assert f"icode git undo {id} undo-" in sandbox.icode("git", "discard", id, ".").stderr
    sandbox.json("git", "undo", id)
    assert "coffee" in file.read_text()

    error = sandbox.refusal("session", "commit", id, "-m", "Serve tea", "--push")
    assert (error["code"], error["commit"]) == ("NO_REMOTE", sandbox.git(file.parent, "rev-parse", "HEAD"))
    sandbox.git(repo, "init", "--bare", sandbox.root / "remote")
    sandbox.git(repo, "remote", "add", "origin", sandbox.root / "remote")
    assert "Published" in sandbox.icode("git", "sync", id).stdout
    sandbox.json("session", "commit", id, "--amend", "--tracked")
    lease = sandbox.refusal("git", "push", id)["theirs"]
    sandbox.json("git", "push", id, "--force-with-lease", lease[:12])
    assert [commit["subject"] for commit in sandbox.json("git", "log", id, "--own")["commits"]] == ["Serve tea"]


def test_conflicts_are_a_failure_for_a_script(sandbox, repo, shell, file):
    id = shell["id"]
    sandbox.json("session", "commit", id, "--all", "-m", "Mine")
    (repo / "menu.txt").write_text("water\n")
    sandbox.git(repo, "add", ".")
    sandbox.git(repo, "commit", "-m", "Theirs")
    assert sandbox.refusal("git", "update", id, "--by", "rebase")["files"] == ["menu.txt"]
    assert "Rebasing onto main, commit 1 of 1" in sandbox.icode("git", "status", id).stdout
    sandbox.json("git", "resolve", id, "menu.txt", "--take", "theirs")
    sandbox.json("git", "continue", id)
    reset = sandbox.json("git", "reset", id, "main", "--mode", "hard")
    sandbox.json("session", "rewind", id, reset["checkpoint"])
    assert "tea" in file.read_text()


def test_notes_and_reviews(sandbox, shell, file):
    id = shell["id"]
    note = sandbox.json("note", "add", id, "menu.txt", "2-3", "-", stdin="Too many\n")
    sandbox.json("session", "reviewed", id)
    file.write_text("water\ntea\ncoffee\njuice\n")
    assert "menu.txt:3-4  Too many" in sandbox.icode("note", "list", id).stdout
    assert sandbox.json("session", "diff", id, "--since-review")["files"][0]["added"] == 1
    assert sandbox.json("note", "remove", id, note["id"]) == [note["id"]]
    assert sandbox.refusal("note", "add", id, "menu.txt", "9", "Where?")["code"] == "BAD_LINES"


@pytest.mark.parametrize("lines", ["", "0", "3-1", "a", "1-999999999", "1,,2"])
def test_bad_lines_are_wrong_usage(sandbox, lines):
    assert sandbox.icode("git", "stage", "ses", "file", "--added", lines).returncode == 2
