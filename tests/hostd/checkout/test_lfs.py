"""Checkpoints and `git lfs prune`."""

import os
import shutil

import pytest

from hostd.checkout.checkpoints import retention
from protocol.removal import RemoveCheckout, RestoreCheckout


@pytest.fixture
async def pushed(sandbox, target, lfs):
    """A checkout of a repository whose LFS content is on its remote, and its path."""
    sandbox.git(sandbox.root, "init", "--bare", "origin.git")
    sandbox.git(lfs, "remote", "add", "origin", (sandbox.root / "origin.git").as_uri())
    sandbox.git(lfs, "push", "--set-upstream", "origin", "main")
    return await target.checkout(lfs)


@pytest.mark.parametrize("storage", ["lfs", "elsewhere"])
async def test_staged_content_survives_a_discard_and_a_prune(
    sandbox, target, lfs, pushed, write, state, monkeypatch, storage
):
    monkeypatch.setattr(retention, "MAX_FILE_BYTES", 10_000)
    checkout, path = pushed
    sandbox.git(lfs, "config", "lfs.storage", storage)
    write(path, {"art/large.bin": "x" * 10_001, "art/edited.bin": "staged"})
    sandbox.git(path, "add", "art")
    write(path, {"art/edited.bin": "unstaged"})
    before = state(path)
    await target.ask(RemoveCheckout(checkout, target.trash, discard=True))
    sandbox.git(lfs, "lfs", "prune")
    assert (await target.ask(RestoreCheckout(checkout, target.trash))).notes == []
    assert state(path) == before
    assert sandbox.git(path, "cat-file", "--filters", ":art/edited.bin") == "staged"


async def test_commits_that_a_rewind_left_keep_their_content_as_long_as_their_checkpoint(
    sandbox, target, lfs, pushed, commit_file, monkeypatch
):
    checkout, path = pushed
    start = await target.take(checkout)
    for text in ("first", "second"):
        commit_file(path, "art/m.bin", text)
    undo = (await target.rewind(checkout, start)).undo
    sandbox.git(lfs, "lfs", "prune")
    assert (await target.rewind(checkout, undo)).notes == []
    assert (path / "art/m.bin").read_text() == "second"
    assert sandbox.git(path, "cat-file", "--filters", "HEAD~:art/m.bin") == "first"

    held = lfs / ".git/worktrees/one/icode-lfs"
    assert sorted(file.read_text() for file in held.glob("*/*")) == ["first", "second"]
    monkeypatch.setattr(retention, "MAX_CHECKPOINTS", 1)
    sandbox.git(path, "reset", "--hard", "main")
    await target.take(checkout)
    assert list(held.iterdir()) == []


async def test_a_file_whose_content_the_store_has_lost_is_saved_itself(sandbox, target, lfs, pushed, write, state):
    checkout, path = pushed
    write(path, {"art/m.bin": "only here"})
    os.utime(path / "art/m.bin", (1, 1))  # or git would read it again, which stores it again
    sandbox.git(path, "add", "art")
    before = state(path)
    shutil.rmtree(lfs / ".git/lfs/objects")
    await target.ask(RemoveCheckout(checkout, target.trash, discard=True))
    await target.ask(RestoreCheckout(checkout, target.trash))
    assert state(path) == before


@pytest.mark.parametrize("gone", ["content", "git-lfs"])
async def test_content_that_cannot_be_had_is_a_note_and_the_rest_comes_back(sandbox, target, lfs, pushed, write, gone):
    checkout, path = pushed
    write(path, {"staged": "staged", "x.log": "ignored"})
    write(lfs, {".git/info/exclude": "*.log\n"})
    sandbox.git(path, "add", "staged")
    await target.ask(RemoveCheckout(checkout, target.trash, discard=True))
    if gone == "content":
        for store in (lfs / ".git/lfs/objects", sandbox.root / "origin.git/lfs"):
            shutil.rmtree(store)
    else:
        sandbox.git(lfs, "config", "filter.lfs.process", "no-such-program")
    notes = (await target.ask(RestoreCheckout(checkout, target.trash))).notes
    assert "only as LFS pointers: art/big é.bin" in notes[-1]
    assert sandbox.git(path, "branch", "--show-current") == "icode/one"
    assert (sandbox.git(path, "show", ":staged"), (path / "x.log").read_text()) == ("staged", "ignored")
