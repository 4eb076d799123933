import os
import shutil
from pathlib import Path

import pytest
import trio
from attrs import evolve

from hostd.checkout import git
from protocol.checkout import (
    Base,
    CreateCheckout,
    FindMissing,
    GitFolders,
    LocateCheckout,
    PlanCheckout,
    UndoCheckout,
)
from protocol.checkout_review import CheckoutChanges, CommitCheckout


@pytest.fixture
def nothing_left(sandbox, repo):
    def check():
        assert sandbox.git(repo, "branch", "--format=%(refname:short)") == "main"
        assert len(sandbox.git(repo, "worktree", "list").splitlines()) == 1
        assert list(sandbox.profile.home.glob("worktrees/*")) == []
        assert sandbox.processes() == []

    return check


async def test_the_base_is_a_full_ref_only_for_a_branch(sandbox, target, repo, commit_file):
    first = sandbox.git(repo, "rev-parse", "HEAD")
    for ref in ("tags/v1", "tags/main", "remotes/origin/main"):
        sandbox.git(repo, "update-ref", f"refs/{ref}", first)
    second = commit_file(repo, "c", "c")
    for base, expected in {
        None: Base(second, "refs/heads/main"),
        "main": Base(second, "refs/heads/main"),
        "origin/main": Base(first, "refs/remotes/origin/main"),
        "v1": Base(first, None),
        "HEAD~1": Base(first, None),
        first[:8]: Base(first, None),
    }.items():
        assert (await target.plan(repo, base=base)).base == expected
    sandbox.git(repo, "switch", "--detach")
    assert (await target.plan(repo)).base == Base(second, None)


async def test_what_a_plan_refuses(sandbox, target, repo):
    sandbox.git(repo, "branch", "fix/login")
    for branch, base, code in [
        *(("new", base, "BASE_NOT_FOUND") for base in ("none", "--all", "HEAD:a.txt", "main..main", "^main", "@{u}")),
        *((name, None, "BAD_BRANCH_NAME") for name in ("", "a b", "-x", "HEAD", "a..b", "@{-1}", "x.lock")),
        *((name, None, "BRANCH_EXISTS") for name in ("main", "fix", "main/x", "fix/login/2")),
    ]:
        assert (await target.refusal(PlanCheckout(str(repo), branch, base))).code == code, (branch, base)
    sandbox.git(sandbox.root, "init", "empty")
    assert (await target.refusal(PlanCheckout(str(sandbox.root / "empty"), "new"))).code == "NO_COMMITS"


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("git merge side", "merge"),
        ("git rebase side", "rebase"),
        ("git rebase --apply side", "rebase"),
        ("git format-patch -1 --stdout side | git am", "git am"),
        ("git cherry-pick side", "cherry-pick"),
        ("git revert side", "revert"),
        ("git bisect start", "bisect"),
    ],
)
async def test_a_busy_repository_refuses_only_head_as_the_base(sandbox, target, repo, commit_file, command, word):
    sandbox.git(repo, "switch", "-c", "side")
    commit_file(repo, "a.txt", "side")
    sandbox.git(repo, "switch", "main")
    commit_file(repo, "a.txt", "main")
    sandbox.run("sh", "-c", command, cwd=repo)
    for base in (None, "HEAD"):
        error = await target.refusal(PlanCheckout(str(repo), "new", base))
        assert (error.code, word in error.message) == ("REPOSITORY_BUSY", True)
    await target.checkout(repo, base="main")


async def test_eight_at_once_from_a_remote_branch_succeed_and_track_nothing(sandbox, target, repo):
    sandbox.git(sandbox.root, "clone", "-c", "branch.autoSetupMerge=always", repo, "clone")
    clone = sandbox.root / "clone"
    config = (clone / ".git/config").read_text()
    async with trio.open_nursery() as nursery:
        for number in range(8):
            nursery.start_soon(target.checkout, clone, f"n{number}", "origin/main")
    for number in range(8):
        assert sandbox.git(sandbox.profile.home / f"worktrees/n{number}", "status", "-sb") == f"## icode/n{number}"
    assert (clone / ".git/config").read_text() == config


async def test_the_users_hook_runs_with_git_as_they_know_it(target, repo, hook):
    hook("post-checkout", "git ls-files '*.py' > marker")
    _, path = await target.checkout(repo)
    assert (path / "marker").read_text() == "src/b.py\n"


async def test_a_failing_hook_is_quoted_and_rolled_back(target, repo, hook, nothing_left):
    hook("post-checkout", "touch litter; echo no licence; exit 1")
    error = await target.refusal(CreateCheckout(await target.plan(repo)))
    assert (error.code, "no licence" in error.message) == ("CHECKOUT_FAILED", True)
    nothing_left()


async def test_a_filter_comes_from_the_login_path_and_a_missing_one_is_named(sandbox, target, repo, nothing_left):
    (repo / ".git/info/attributes").write_text("*.txt filter=big")
    sandbox.git(repo, "config", "filter.big.smudge", "big-files")
    sandbox.git(repo, "config", "filter.big.required", "true")
    (sandbox.home / ".bash_profile").write_text(f"export PATH=$HOME/tools:{sandbox.env['PATH']}")
    assert "big-files" in (await target.refusal(CreateCheckout(await target.plan(repo)))).message
    nothing_left()
    (sandbox.home / "tools").mkdir()
    sandbox.script("big-files", "echo smudged").rename(sandbox.home / "tools/big-files")
    _, path = await target.checkout(repo)
    assert (path / "a.txt").read_text() == "smudged\n"


@pytest.mark.parametrize("slow", ["hook", "filter"])
async def test_a_cancelled_creation_leaves_nothing(sandbox, target, repo, hook, nothing_left, slow):
    os.mkfifo(started := sandbox.home / "started")
    script = f"echo > {started}; sleep 600"
    if slow == "hook":
        hook("post-checkout", script)
    else:
        (repo / ".git/info/attributes").write_text("*.txt filter=slow")
        sandbox.git(repo, "config", "filter.slow.smudge", script)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(target.checkout, repo)
        await trio.Path(started).read_text()
        nursery.cancel_scope.cancel()
    nothing_left()


async def test_a_hung_hook_meets_the_deadline(target, repo, hook, nothing_left, monkeypatch):
    monkeypatch.setattr(git, "HOOK_SECONDS", 0.5)
    hook("post-checkout", "sleep 600")
    assert (await target.refusal(CreateCheckout(await target.plan(repo)))).code == "GIT_TIMEOUT"
    nothing_left()


async def test_a_branch_or_folder_that_appeared_after_the_plan_is_left_alone(sandbox, target, repo):
    checkout = await target.plan(repo)
    sandbox.git(repo, "branch", checkout.branch)
    assert (await target.refusal(CreateCheckout(checkout))).code == "BRANCH_EXISTS"
    assert sandbox.git(repo, "branch", "--list", checkout.branch)
    assert (await target.refusal(CreateCheckout(evolve(checkout, path=str(repo))))).code == "PATH_TAKEN"


@pytest.mark.parametrize("progress", ["nothing", "branch", "half", "whole", "deleted"])
async def test_undo_takes_back_a_creation_at_any_stage(sandbox, target, repo, nothing_left, progress):
    checkout = await target.plan(repo)
    if progress == "branch":
        sandbox.git(repo, "branch", checkout.branch)
    elif progress == "half":
        sandbox.git(repo, "worktree", "add", "--no-checkout", "--lock", "-b", checkout.branch, checkout.path)
    elif progress != "nothing":
        await target.ask(CreateCheckout(checkout))
    if progress == "deleted":
        shutil.rmtree(checkout.path)
    assert await target.ask(UndoCheckout(checkout))
    nothing_left()


async def test_undo_keeps_work_and_whatever_is_not_its_own(sandbox, target, repo, commit_file):
    checkout, path = await target.checkout(repo)
    assert not await target.ask(UndoCheckout(evolve(checkout, path=str(repo))))
    assert await target.ask(UndoCheckout(evolve(checkout, path=str(sandbox.root / "same-branch-name"))))
    (path / "new").touch()
    assert not await target.ask(UndoCheckout(checkout))
    commit_file(path, "new", "work")
    assert not await target.ask(UndoCheckout(checkout))
    assert sandbox.git(repo, "show", f"{checkout.branch}:new") == (path / "new").read_text()


async def test_locating_gives_the_git_folders(sandbox, target, repo):
    checkout, _ = await target.checkout(repo)
    assert await target.ask(LocateCheckout(checkout)) == GitFolders(f"{repo}/.git/worktrees/one", f"{repo}/.git", False)
    sandbox.git(sandbox.root, "clone", "--bare", repo, "bare")
    checkout, _ = await target.checkout(sandbox.root / "bare", "two")
    assert (await target.ask(LocateCheckout(checkout))).bare


@pytest.mark.parametrize("damage", ["deleted", "no pointer", "unregistered", "a sibling's", "another repository's"])
async def test_a_damaged_worktree_is_missing_and_never_another(sandbox, target, repo, damage):
    sandbox.git(sandbox.root, "init")  # a repository above, for git to climb to
    checkout, path = await target.checkout(repo)
    sibling, _ = await target.checkout(repo, "two")
    if damage == "no pointer":
        (path / ".git").unlink()
    elif damage == "a sibling's":
        shutil.copy(Path(sibling.path, ".git"), path)
    else:
        shutil.rmtree(repo / ".git/worktrees/one" if damage == "unregistered" else path)
    if damage == "another repository's":
        sandbox.git(sandbox.repo("other"), "worktree", "add", path)
    for request in (LocateCheckout(checkout), CheckoutChanges(checkout), CommitCheckout(checkout, "x")):
        assert (await target.refusal(request)).code == "WORKTREE_MISSING"
    assert await target.ask(FindMissing([checkout, sibling])) == [checkout.path]
