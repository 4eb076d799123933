import shutil

import pytest
from attrs import evolve

from protocol.checkpoints import ReadCheckpoints
from protocol.removal import ForgetCheckout, RemoveCheckout, RepairCheckout, RestoreCheckout


@pytest.fixture
async def dirty(sandbox, target, repo, write, commit_file):
    """A checkout with a commit, a staged edit and a new file, all in a checkpoint; and its path."""
    checkout, path = await target.checkout(repo)
    commit_file(path, "work", "work")
    write(path, {"a.txt": "staged", "new": "new"})
    sandbox.git(path, "add", "a.txt")
    await target.take(checkout)
    return checkout, path


DAMAGE = {
    "registration": lambda own, path: shutil.rmtree(own),
    "gitdir": lambda own, path: (own / "gitdir").unlink(),
    "commondir": lambda own, path: (own / "commondir").write_text("garbage"),
    ".git gone": lambda own, path: (path / ".git").unlink(),
    ".git garbled": lambda own, path: (path / ".git").write_text("garbage"),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_registration_is_mended_and_no_file_is_touched(target, repo, dirty, write, state, damage):
    checkout, path = dirty
    write(path, {"a.txt": "newer than the checkpoint"})
    before = state(path)
    DAMAGE[damage](repo / ".git/worktrees/one", path)
    assert (await target.refusal(RemoveCheckout(checkout, target.trash, discard=True))).code == "WORKTREE_MISSING"
    await target.ask(RepairCheckout(checkout, target.trash))
    assert state(path) == before
    assert "new" in await target.files(checkout)


@pytest.mark.parametrize("also", ["nothing", "registration", "branch"])
async def test_a_lost_folder_comes_back_from_the_last_checkpoint(sandbox, target, repo, dirty, state, also):
    checkout, path = dirty
    before = state(path)
    shutil.rmtree(path)
    if also != "nothing":
        sandbox.git(repo, "worktree", "prune")
    if also == "branch":
        sandbox.git(repo, "branch", "-D", "icode/one")
    assert (await target.ask(RepairCheckout(checkout, target.trash))).notes
    assert state(path) == before


async def test_commits_after_the_last_checkpoint_are_not_rolled_back(sandbox, target, dirty, commit_file):
    checkout, path = dirty
    tip = commit_file(path, "later", "later")
    shutil.rmtree(path)
    assert "rewind" in (await target.ask(RepairCheckout(checkout, target.trash))).notes[-1]
    assert (sandbox.git(path, "rev-parse", "HEAD"), sandbox.git(path, "status", "--short")) == (tip, "")


async def test_a_lost_folders_submodule_keeps_its_commits(target, with_submodule, commit_file, state):
    checkout, path = with_submodule
    commit_file(path / "lib", "own", "only here")
    await target.take(checkout)
    before = state(path), state(path / "lib")
    shutil.rmtree(path)
    await target.ask(RepairCheckout(checkout, target.trash))
    assert (state(path), state(path / "lib")) == before


async def test_a_submodule_whose_repository_is_lost_keeps_its_files(sandbox, target, repo, with_submodule):
    checkout, path = with_submodule
    shutil.rmtree(repo / ".git/worktrees/one")
    assert "submodule lib" in (await target.ask(RepairCheckout(checkout, target.trash))).notes[0]
    assert (sandbox.git(path, "status", "--short"), (path / "lib/lib.py").read_text()) == ("", "one\n")


async def test_submodules_follow_a_repository_that_has_moved(sandbox, target, repo, with_submodule, commit_file, state):
    checkout, path = with_submodule
    sandbox.git(path / "lib", "submodule", "add", sandbox.repo("inner"), "inner")
    commit_file(path / "lib/inner", "own", "only here")
    parts = path, path / "lib", path / "lib/inner"
    before = list(map(state, parts))
    (sandbox.root / "deeper").mkdir()
    moved = evolve(checkout, repository=str(repo.rename(sandbox.root / "deeper/moved")))
    assert (await target.ask(RepairCheckout(moved, target.trash))).notes == []
    assert list(map(state, parts)) == before


async def test_repair_takes_over_no_other_repository(sandbox, target, repo, dirty):
    checkout, path = dirty
    request = RepairCheckout(checkout, target.trash)
    sandbox.git(repo, "worktree", "move", path, sandbox.root / "moved")
    assert (await target.refusal(request)).code == "WORKTREE_MOVED"
    sandbox.git(repo, "worktree", "remove", "--force", sandbox.root / "moved")
    sandbox.git(repo, "clone", repo, path)
    assert (await target.refusal(request)).code == "PATH_TAKEN"


async def test_forget_drops_only_our_own_registration_and_refs(sandbox, target, repo, dirty):
    checkout, path = dirty
    other, other_path = await target.checkout(repo, "other")
    await target.take(other)
    shutil.rmtree(other_path)
    (path / ".git").unlink()
    await target.ask(ForgetCheckout(checkout, target.trash))
    assert [own.name for own in (repo / ".git/worktrees").iterdir()] == ["other"]
    assert [len(await target.ask(ReadCheckpoints(each))) for each in (checkout, other)] == [0, 1]
    assert ((path / "new").read_text(), sandbox.git(repo, "show", "icode/one:work")) == ("new", "work")
    assert (await target.refusal(RestoreCheckout(checkout, target.trash))).code == "NOTHING_TO_RESTORE"


async def test_forget_leaves_a_working_worktree_and_needs_no_repository(target, repo, dirty, state):
    checkout, path = dirty
    before = state(path)
    await target.ask(ForgetCheckout(checkout, target.trash))
    assert state(path) == before
    shutil.rmtree(repo)
    await target.ask(ForgetCheckout(checkout, target.trash))
    assert (path / "new").exists()
