import math
import shutil
import sys
from contextlib import asynccontextmanager

import pytest
import trio

from hostd.checkout.git import Git
from hostd.checkout.watching import survey
from hostd.checkout.worktree import Worktree
from hostd.machine.service import Machine
from protocol.checkout_review import WatchCheckout
from protocol.errors import IcodeError


@asynccontextmanager
async def watching(target, checkout):
    """Gives `until(check)`, which waits for a status that passes."""
    send, receive = trio.open_memory_channel(math.inf)

    async def until(check):
        with trio.fail_after(60):
            while not check(await receive.receive()):
                pass

    async with trio.open_nursery() as nursery:
        nursery.start_soon(target.handlers[WatchCheckout], WatchCheckout(checkout), send.send)
        await until(lambda status: True)
        yield until
        nursery.cancel_scope.cancel()


def files(status):
    return status.staged + status.unstaged + status.untracked


def lines(count):
    return lambda status: sum(file.added for file in files(status)) == count


async def test_edits_are_seen_in_old_new_and_remade_folders(target, repo):
    checkout, path = await target.checkout(repo)
    async with watching(target, checkout) as until:
        (path / "src/b.py").write_text("b = 2\n")
        await until(lines(1))
        (path / "src/b.py").write_text("b = 3\n")
        await until(lines(1))  # the list is equal, but an open diff is not
        for _ in range(2):
            shutil.rmtree(path / "deep", ignore_errors=True)
            (path / "deep/er").mkdir(parents=True)
            for count in (1, 2):
                (path / "deep/er/new").write_text("x\n" * count)
                await until(lines(1 + count))


async def test_staging_commits_and_a_moving_base_are_seen(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    sandbox.git(repo, "pack-refs", "--all")
    (path / "x.log").write_text("x\n")
    async with watching(target, checkout) as until:
        sandbox.git(path, "add", "--force", "x.log")
        await until(lines(1))
        sandbox.git(path, "commit", "-m", "Log")
        await until(lambda status: status.ahead_of_base == 1)
        sandbox.git(path, "reset", "--soft", "HEAD~")
        await until(lambda status: status.ahead_of_base == 0)
        sandbox.git(path, "commit", "-m", "Log")
        await until(lambda status: status.ahead_of_base == 1)
        sandbox.git(repo, "merge", checkout.branch)
        await until(lambda status: status.commits == [])
        sandbox.git(path, "switch", "-c", "other")
        await until(lambda status: status.branch == "other")


async def test_a_tree_is_watched_once_it_is_no_longer_ignored(target, repo):
    checkout, path = await target.checkout(repo)
    (path / "build").mkdir()
    async with watching(target, checkout) as until:
        (path / ".gitignore").write_text("")
        await until(files)
        (path / "build/out").write_text("x\n")
        await until(lines(1))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse the name")
async def test_a_name_that_is_not_utf8_does_not_end_the_watch(target, repo):
    checkout, path = await target.checkout(repo)
    async with watching(target, checkout) as until:
        (path / "caf\udce9").write_text("x\n")
        await until(lines(1))
        (path / "folder\udce9").mkdir()
        (path / "new").write_text("x\n")
        await until(lines(2))
        (path / "new").write_text("x\nx\n")
        await until(lines(3))


async def test_ignored_trees_and_other_worktrees_are_passed_over(target, repo):
    checkout, path = await target.checkout(repo)
    (path / "build/deep").mkdir(parents=True)
    (path / "logs").mkdir()
    (path / "logs/x.log").touch()
    coverage = await survey(await Worktree.open(await Git.find(await Machine().environment()), checkout))
    assert {folder for folder in coverage.folders() if "/.git" not in folder} == {
        str(path / n) for n in ("", "src", "logs")
    }
    for other in (path / "logs/x.log", repo / ".git/index", repo / ".git/worktrees/one/index.lock"):
        assert not coverage.matters(str(other))


async def test_the_watch_ends_when_the_worktree_goes(target, repo):
    checkout, path = await target.checkout(repo)
    with pytest.RaisesGroup(pytest.RaisesExc(IcodeError, check=lambda error: error.code == "WORKTREE_MISSING")):
        async with watching(target, checkout) as until:
            shutil.rmtree(path)
            await until(lambda status: False)


async def test_a_new_upstream_its_fetches_and_an_operation_are_seen(sandbox, target, repo, commit_file):
    sandbox.git(repo, "clone", "--bare", repo, sandbox.root / "remote.git")
    sandbox.git(repo, "remote", "add", "origin", sandbox.root / "remote.git")
    checkout, path = await target.checkout(repo)
    async with watching(target, checkout) as until:
        sandbox.git(path, "push", "--set-upstream", "origin", "HEAD")
        await until(lambda status: status.upstream)
        newer = commit_file(repo, "other", "x\n")
        await until(lambda status: status.behind_base == 1)
        sandbox.git(repo, "push", sandbox.root / "remote.git", f"{newer}:{checkout.branch}")
        sandbox.git(repo, "fetch")
        await until(lambda status: status.upstream.behind == 1)
        sandbox.git(path, "merge", "--no-ff", "--no-commit", "main")
        await until(lambda status: status.operation)
        sandbox.git(path, "merge", "--quit")
        await until(lambda status: not status.operation)


async def test_an_agent_that_commits_in_a_loop_never_meets_our_lock(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    loop = "for n in $(seq 60); do echo $n >> a.txt; echo $n > new$n; git add -A && git commit -qm $n || exit 1; done"
    async with watching(target, checkout) as until, trio.open_nursery() as nursery:

        async def read_on():
            while True:
                await target.files(checkout)
                await target.diff(checkout, "a.txt")

        nursery.start_soon(read_on)
        await trio.run_process(["sh", "-c", loop], cwd=path, env=sandbox.env)
        await until(lambda status: status.ahead_of_base == 60)
        nursery.cancel_scope.cancel()
