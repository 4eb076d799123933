"""Tells when a checkout was touched, from file system events.

Each folder is watched by itself, since a recursive watch would spend the user's inotify watches on node_modules.
"""

import math
import os
import threading
from contextlib import suppress
from pathlib import Path

import trio
from attrs import frozen
from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError

from hostd.checkout.operations import OPERATION_MARKERS
from hostd.checkout.status import read_status
from hostd.checkout.upstreams import as_configured, read_branch_config
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError

QUIET_MS = 50  # events are gathered until there is a pause this long, which is also how long a cancel takes
MAX_GATHER_MS = 250
MAX_FOLDERS = 10_000  # the shallowest ones


@frozen
class Coverage:
    """What to watch in one checkout, and which events there matter."""

    top: str
    ignored: frozenset[str]
    git_files: frozenset[str]  # HEAD, the index and the refs, with the folders that lead to them

    def matters(self, path: str) -> bool:
        return path in self.git_files or (Path(path).is_relative_to(self.top) and path not in self.ignored)

    def folders(self) -> set[str]:
        found = [self.top]
        for folder in found:
            with suppress(OSError), os.scandir(folder) as entries:
                found += (
                    entry.path
                    for entry in entries
                    if entry.is_dir(follow_symlinks=False) and entry.name != ".git" and entry.path not in self.ignored
                )
            if len(found) >= MAX_FOLDERS:
                break
        return {*found[:MAX_FOLDERS], *filter(os.path.isdir, self.git_files)}


class Watch:
    """Call `arm`, read the checkout, then call `touched`, and again. No touch falls between them unseen."""

    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self._coverage = Coverage("", frozenset(), frozenset())
        self._folders: set[str] = set()
        self._notifier: RustNotify | None = None
        self._outdated = True  # folders or ignore rules have changed since the notifier was made
        # Not the default limiter: a waiting watch would hold one of the threads that all other work shares.
        self._own_thread = trio.CapacityLimiter(math.inf)

    async def arm(self) -> None:
        if self._outdated:
            self._coverage = await survey(self._worktree)
            await trio.to_thread.run_sync(self._replace_notifier)

    async def touched(self) -> None:
        if self._outdated:
            await trio.sleep(QUIET_MS / 1000)
            return
        while not (paths := set(filter(self._coverage.matters, await self._next_events()))):
            pass
        self._outdated = await trio.to_thread.run_sync(any, map(self._changes_coverage, paths))

    def close(self) -> None:
        if self._notifier:
            self._notifier.close()

    def _changes_coverage(self, path: str) -> bool:
        names_others = path in self._coverage.git_files and os.path.basename(path) in ("HEAD", "config", "exclude")
        return names_others or path in self._folders or os.path.basename(path) == ".gitignore" or os.path.isdir(path)

    def _replace_notifier(self) -> None:
        self.close()
        self._folders = self._coverage.folders()
        try:
            self._notifier = RustNotify(
                list(filter(_can_be_watched, self._folders)),
                debug=False,
                force_polling=False,
                poll_delay_ms=0,
                recursive=False,
                ignore_permission_denied=False,  # it would hide that the watches have run out, too
            )
        except FileNotFoundError:
            return  # a folder went while we looked, so we are still outdated
        except (OSError, WatchfilesRustInternalError) as error:
            raise IcodeError(
                "WATCH_FAILED",
                f"{self._worktree.path} cannot be watched for changes: {error}.",
                "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances.",
            ) from None
        self._outdated = self._coverage.folders() != self._folders

    async def _next_events(self) -> set[str]:
        def wait(notifier: RustNotify) -> set[str]:
            with suppress(WatchfilesRustInternalError, FileNotFoundError):
                events = notifier.watch(MAX_GATHER_MS, QUIET_MS, 0, _Cancelled())
                return set() if isinstance(events, str) else {path for _, path in events}
            return {self._coverage.top}  # events were lost, as over a name that is not UTF-8, so look at everything

        assert self._notifier
        return await trio.to_thread.run_sync(wait, self._notifier, limiter=self._own_thread)


def _can_be_watched(folder: str) -> bool:
    """The notifier takes only UTF-8 paths."""
    return os.access(folder, os.R_OK) and folder.encode(errors="replace").decode() == folder


class _Cancelled(threading.Event):
    """The notifier's stop event: set once the task that waits for this thread is cancelled."""

    def is_set(self) -> bool:
        try:
            trio.from_thread.check_cancelled()
        except trio.Cancelled:
            return True
        return False


async def survey(worktree: Worktree) -> Coverage:
    status = await read_status(worktree.git, ignored=True)
    top = await trio.Path(worktree.path).resolve()
    own, common = worktree.folders.own, worktree.folders.common
    refs = [f"refs/heads/{status.branch or worktree.checkout.branch}", worktree.checkout.base.branch]
    refs += [f"refs/{kind}/{status.tracked}" for kind in ("heads", "remotes") if status.tracked]
    if not status.tracked and (upstream := as_configured(await read_branch_config(worktree.git), status.branch)):
        refs.append(upstream.ours)
    # Every move of the current branch takes HEAD.lock, whichever branch that is by then.
    files = [own / name for name in ("HEAD", "HEAD.lock", "index", "reftable/tables.list", *OPERATION_MARKERS)]
    files += [
        common / name for name in (*refs, "packed-refs", "reftable/tables.list", "config", "info/exclude") if name
    ]
    git_files = {str(path) for file in files for path in (file, *file.parents) if path.is_relative_to(common)}
    git_files.discard(str(own.parent))
    return Coverage(str(top), frozenset(f"{top}/{path.rstrip('/')}" for path in status.ignored), frozenset(git_files))
