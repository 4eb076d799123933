"""Tells when a checkout was touched, from file system events.

Each folder is watched by itself, since a recursive watch would spend the user's inotify watches on node_modules.
"""

import os
from contextlib import suppress
from pathlib import Path

import trio
from attrs import frozen

from hostd.checkout.notifier import QUIET_MS, Notifier
from hostd.checkout.refs import UNDER_WAY
from hostd.checkout.status import read_status
from hostd.checkout.upstreams import as_configured, read_branch_config
from hostd.checkout.worktree import Worktree

MAX_FOLDERS = 10_000  # the shallowest ones
SURVEY_EVERY = 25  # touches, or an ignored log that was begun since the last survey would count for ever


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

    def __init__(self, worktree: Worktree, share: float = 1.0) -> None:
        """See Notifier for `share`."""
        self._worktree = worktree
        self._share = share
        self._touches = 0
        self._coverage = Coverage("", frozenset(), frozenset())
        self._folders: set[str] = set()
        self._notifier: Notifier | None = None
        self.outdated = True  # folders or ignore rules have changed since the notifier was made

    @property
    def whole(self) -> bool:
        return len(self._folders - self._coverage.git_files) < MAX_FOLDERS

    async def arm(self) -> None:
        if self.outdated:
            self._coverage = await survey(self._worktree)
            await trio.to_thread.run_sync(self._replace_notifier)

    async def touched(self) -> None:
        if self.outdated:
            await trio.sleep(QUIET_MS / 1000)
            return
        while not (paths := set(filter(self._coverage.matters, await self._next_events()))):
            pass
        self._touches += 1
        due = self._touches % SURVEY_EVERY == 0
        self.outdated = due or await trio.to_thread.run_sync(any, map(self._changes_coverage, paths))

    def close(self) -> None:
        if self._notifier:
            self._notifier.close()

    def _changes_coverage(self, path: str) -> bool:
        names_others = path in self._coverage.git_files and os.path.basename(path) in ("HEAD", "config", "exclude")
        return names_others or path in self._folders or os.path.basename(path) == ".gitignore" or os.path.isdir(path)

    def _replace_notifier(self) -> None:
        self._folders = self._coverage.folders()
        with suppress(FileNotFoundError):  # a folder went while we looked, so we are still outdated
            notifier = Notifier(self._worktree.path, self._folders, self._share)
            self.close()  # only now, so that the kernel keeps the watches that both have
            self._notifier = notifier
            self.outdated = self._coverage.folders() != self._folders

    async def _next_events(self) -> set[str]:
        assert self._notifier
        events = await self._notifier.events()
        return {self._coverage.top} if events is None else events


async def survey(worktree: Worktree) -> Coverage:
    status = await read_status(worktree.git, ignored=True, inside_submodules=False)
    top = await trio.Path(worktree.path).resolve()
    own, common = worktree.folders.own, worktree.folders.common
    refs = [f"refs/heads/{status.branch or worktree.checkout.branch}", worktree.checkout.base.branch]
    refs += [f"refs/{kind}/{status.tracked}" for kind in ("heads", "remotes") if status.tracked]
    if not status.tracked and (upstream := as_configured(await read_branch_config(worktree.git), status.branch)):
        refs.append(upstream.ours)
    # Every move of the current branch takes HEAD.lock, whichever branch that is by then.
    files = [own / name for name in ("HEAD", "HEAD.lock", "index", "reftable/tables.list", *UNDER_WAY)]
    files += [
        common / name for name in (*refs, "packed-refs", "reftable/tables.list", "config", "info/exclude") if name
    ]
    git_files = {str(path) for file in files for path in (file, *file.parents) if path.is_relative_to(common)}
    git_files.discard(str(own.parent))
    ignored = frozenset(f"{top}/{path.rstrip('/')}".replace("/", os.sep) for path in status.ignored)
    return Coverage(str(top), ignored, frozenset(git_files))
