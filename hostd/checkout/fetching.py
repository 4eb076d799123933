"""Brings a remote base up to date before a checkout starts from it."""

from contextlib import suppress
from pathlib import Path

import trio
from attrs import frozen

from hostd.checkout.access import Access
from hostd.checkout.git import Git
from hostd.checkout.refs import is_branch, resolve_commit
from hostd.machine.commands import Finished
from protocol.errors import IcodeError

FETCH_SECONDS = 30.0

_ONLY_THIS_REF = ("--no-tags", "--no-prune", "--refmap=", "--no-recurse-submodules", "--no-write-fetch-head")


@frozen
class RemoteBranch:
    remote: str
    theirs: str  # the full ref there
    ours: str  # the full ref that tracks it


class Fetcher:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._last: dict[tuple[Path, RemoteBranch], tuple[float, str | None]] = {}  # when it ended, and its problem

    async def fetch(self, repository: str, base: str) -> str | None:
        asked = trio.current_time()
        git, folders = await self._access.repository(repository)
        if not (branch := await remote_branch(git, base)):
            return None
        # A fetch reads every worktree's HEAD, and fails on one that is half made.
        async with self._access.writers[folders.common]:
            key = folders.common, branch
            if key not in self._last or self._last[key][0] < asked:  # those who waited for a fetch share its result
                problem = await _fetch(git, branch)
                self._last[key] = trio.current_time(), problem
        if not (problem := self._last[key][1]):
            return None
        if commit := await resolve_commit(git, branch.ours):
            return f"{base} could not be fetched, so this starts from its last known commit, {commit[:10]}. {problem}"
        raise IcodeError(
            "BASE_NOT_FOUND",
            f"{base} could not be fetched. {problem}",
            "Check its name, and your access to the remote.",
        )


async def fetch_branch(git: Git, branch: RemoteBranch) -> Finished:
    return await git.without_dialogs().run_with_hooks(
        *("fetch", "--quiet", "--no-auto-maintenance", *_ONLY_THIS_REF),
        *("--", branch.remote, f"+{branch.theirs}:{branch.ours}"),
    )


async def _fetch(git: Git, branch: RemoteBranch) -> str | None:
    """What went wrong, if anything did."""
    with trio.move_on_after(FETCH_SECONDS):
        finished = await fetch_branch(git, branch)
        return f"Git said: {finished.errors[:500] or 'nothing'}" if finished.code else None
    return f"{branch.remote} did not finish in {FETCH_SECONDS:g} s."


async def remote_branch(git: Git, base: str) -> RemoteBranch | None:
    if await is_branch(git, base):
        return None
    ref = ""
    with suppress(IcodeError):  # a branch that was never fetched; this also follows origin/HEAD and @{upstream}
        ref = await git.line("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", base)
    ref = ref or f"refs/remotes/{base.removeprefix('refs/').removeprefix('remotes/')}"
    if await git.ask("check-ref-format", ref) is None:
        return None
    for remote in sorted((await git.line("remote")).splitlines(), key=len, reverse=True):
        if ref.startswith(prefix := f"refs/remotes/{remote}/"):
            refspecs = (await git.ask("config", "--get-all", f"remote.{remote}.fetch") or "").splitlines()
            return RemoteBranch(remote, _source(ref, refspecs) or f"refs/heads/{ref.removeprefix(prefix)}", ref)
    return None


def _source(ref: str, refspecs: list[str]) -> str | None:
    """What the most specific refspec maps to `ref`, such as refs/pull/7/head to refs/remotes/origin/pr/7."""
    pairs = (refspec.removeprefix("+").partition(":")[::2] for refspec in refspecs)
    for theirs, ours in sorted(pairs, key=lambda pair: -len(pair[1])):
        start, star, end = ours.partition("*")
        if ref == ours or (star and ref.startswith(start) and ref.endswith(end)):
            return theirs.replace("*", ref.removeprefix(start).removesuffix(end))
    return None
