"""A rewind whose process is killed."""

import json
import os
import shutil
import signal
import sys

import pytest
import trio

from hostd.checkout.checkpoints.lock import index_locked
from hostd.checkout.git import Git
from hostd.checkout.parts import Part
from hostd.checkout.worktree import Worktree
from hostd.machine.service import Machine
from protocol.checkpoints import ReadCheckpoints, RewindCheckout, SettleRewind
from protocol.messages import to_json

REWIND = """
import json, sys, trio
from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.checkpoints import RewindCheckout
from protocol.messages import converter
trio.run(Checkouts(Machine()).handlers[RewindCheckout], converter.structure(json.loads(sys.argv[1]), RewindCheckout))
"""


@pytest.fixture
async def killed(sandbox, target, with_submodule, write, commit_file, state):
    """Works, then kills a rewind to the start as it runs a git command. Gives the states before and after the work."""
    checkout, path = with_submodule

    async def kill(command):
        before, start = state(path), await target.take(checkout)
        commit_file(path, "work", "work")
        write(path, {"a.txt": "edited", "lib/lib.py": "edited"})
        after, git = state(path), os.path.realpath(shutil.which("git"))
        shim = sandbox.script("git", f'case "$*" in *{command}*) kill -9 $PPID; exit 1;; esac; exec {git} "$@"')
        request = json.dumps(to_json(RewindCheckout(checkout, start.id, target.trash)))
        process = await trio.run_process([sys.executable, "-c", REWIND, request], env=sandbox.env, check=False)
        sandbox.script(shim.name, f'exec {git} "$@"')
        assert process.returncode == -signal.SIGKILL
        return before, after

    return kill


@pytest.mark.parametrize("then", ["finish", "undo"])
async def test_it_is_reported_and_can_be_finished_or_undone(target, repo, with_submodule, killed, state, then):
    checkout, path = with_submodule
    before, after = await killed("checkout-index")
    assert state(path) not in (before, after)
    assert len(list(repo.rglob("index.lock"))) == 2
    start, undo = await target.ask(ReadCheckpoints(checkout))
    said = await target.ask(SettleRewind(checkout, target.trash))
    assert f"{start.id} to finish it, or to {undo.id} to undo it" in said
    assert list(repo.rglob("index.lock")) == []
    await target.rewind(checkout, start if then == "finish" else undo)
    assert state(path) == (before if then == "finish" else after)
    assert await target.ask(SettleRewind(checkout, target.trash)) is None


async def test_it_can_simply_be_repeated(target, with_submodule, killed, state):
    checkout, path = with_submodule
    before, _ = await killed("--force-write-index")
    await target.rewind(checkout, (await target.ask(ReadCheckpoints(checkout)))[0])
    assert (state(path), await target.ask(SettleRewind(checkout, target.trash))) == (before, None)


async def test_one_that_had_changed_nothing_only_loses_its_locks(target, repo, with_submodule, killed, state):
    checkout, path = with_submodule
    _, after = await killed("mktree")
    assert list(repo.rglob("index.lock"))
    assert await target.ask(SettleRewind(checkout, target.trash)) is None
    assert (state(path), list(repo.rglob("index.lock"))) == (after, [])


async def test_the_lock_of_git_or_of_a_living_icode_stays(target, repo):
    checkout, _ = await target.checkout(repo)
    lock = repo / ".git/worktrees/one/index.lock"
    git = await Git.find(await Machine().environment())
    async with index_locked(Part.top(await Worktree.open(git, checkout))):
        await target.ask(SettleRewind(checkout, target.trash))
        assert lock.exists()
    lock.touch()
    await target.ask(SettleRewind(checkout, target.trash))
    assert lock.exists()
