"""Makes a checkout's branch and worktree, and takes them back. The caller holds the repository's write lock."""

import os
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.git import Git, records, refusal
from hostd.checkout.layout import worktree_folders
from hostd.checkout.refs import require_free_branch, resolve_commit
from hostd.checkout.status import read_status
from hostd.machine.processes import end_marked
from protocol.checkout import Checkout
from protocol.errors import IcodeError


async def create_checkout(git: Git, checkout: Checkout) -> None:
    if await trio.to_thread.run_sync(os.path.lexists, checkout.path):
        raise IcodeError("PATH_TAKEN", f"{checkout.path} exists already, so it was left alone.", "Move it away.")
    await require_free_branch(git, checkout.branch)
    # A step of its own, and never cut short, so that the branch that a rollback deletes is known to be ours.
    with trio.CancelScope(shield=True):
        await git.run("branch", "--no-track", checkout.branch, checkout.base.start_commit)
    try:
        marked = git.with_variables(ICODE_TOKEN=_marker(checkout))
        finished = await marked.run_with_hooks("worktree", "add", "--quiet", "--", checkout.path, checkout.branch)
        if finished.code:
            raise refusal(
                "CHECKOUT_FAILED",
                "Git, or a hook or filter of the repository, could not make the worktree",
                finished,
                "Nothing was kept. Fix what it reports, and try again.",
            )
    except BaseException:
        with trio.CancelScope(shield=True):
            await remove_worktree(git, checkout)
            await git.run("branch", "--delete", "--force", checkout.branch)
        raise


async def undo_checkout(git: Git, checkout: Checkout) -> bool:
    await end_marked(_marker(checkout))  # git and its hooks outlive a core that is killed
    tip = await resolve_commit(git, f"refs/heads/{checkout.branch}")
    if tip not in (None, checkout.base.start_commit) or await _holds_work(git, checkout):
        return False
    await remove_worktree(git, checkout)
    # A branch that another worktree has checked out was not made for this one.
    if tip and f"branch refs/heads/{checkout.branch}" not in await _registrations(git):
        await git.run("branch", "--delete", "--force", checkout.branch)
    return True


def _marker(checkout: Checkout) -> str:
    return f"making {checkout.path}"


async def _holds_work(git: Git, checkout: Checkout) -> bool:
    path = trio.Path(checkout.path)
    folders = await trio.to_thread.run_sync(worktree_folders, checkout)
    if folders is None:
        return await path.exists() and not (await path.is_dir() and not list(await path.iterdir()))
    # Git unlocks a new worktree only after it has written its files and its index.
    if await trio.Path(folders.own, "locked").exists() and not await trio.Path(folders.own, "index").exists():
        return False
    status = await read_status(git.at(Path(path)))
    return bool(status.changed) or status.head != checkout.base.start_commit


async def remove_worktree(git: Git, checkout: Checkout) -> None:
    """Only git deletes files, and only in a worktree that it has registered."""
    path = await trio.Path(checkout.path).resolve()
    with suppress(OSError):
        await path.rmdir()
    if f"worktree {path.as_posix()}" in await _registrations(git):
        await git.run("worktree", "remove", "--force", "--force", "--", str(path))  # twice for one still locked


async def _registrations(git: Git) -> list[str]:
    return records((await git.run("worktree", "list", "--porcelain", "-z")).output)
