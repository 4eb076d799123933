"""Looks at what a removal would destroy. It changes nothing."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
import trio
from attrs import Factory, define

from hostd.checkout.checkpoints import retention
from hostd.checkout.checkpoints.head import read_head
from hostd.checkout.checkpoints.index import read_tree
from hostd.checkout.checkpoints.listing import GITLINK, Listing, list_all, require_few_untracked
from hostd.checkout.checkpoints.operation import operation_under_way
from hostd.checkout.disk import Prober, folders_of, is_vacant
from hostd.checkout.git import Git
from hostd.checkout.inner_worktrees import inner_worktrees
from hostd.checkout.layout import repositories_in
from hostd.checkout.limits import named
from hostd.checkout.parts import Part
from hostd.checkout.removal.ignored import is_rebuildable
from hostd.checkout.removal.merged import unmerged_commits
from hostd.checkout.scratch import private_index, update_paths
from hostd.checkout.status import Status, read_whole_status
from protocol.removal import Holder, RemovalFacts

_MAKES_COMMITS = ("commit", "cherry-pick", "revert", "am:")


@define
class Contents:
    """Of all parts, by path from the top folder, and uncut."""

    dirty: set[str] = Factory(set)
    to_trash: set[str] = Factory(set)
    rebuildable: set[str] = Factory(set)
    too_large: set[str] = Factory(set)
    operation: str | None = None
    submodules: list[Part] = Factory(list)

    @classmethod
    async def of(cls, top: Part) -> Self:
        contents = cls()
        await contents._add(top)
        return contents

    async def _add(self, part: Part) -> None:
        async with private_index(part.git, part.folders.own) as (git, _):
            listing = await list_all(git)
            require_few_untracked(listing, part.path)
            # Git hides the edits of flagged files.
            hidden = await trio.to_thread.run_sync(lambda: list(filter(Prober(part.path).stat, listing.flagged)))
            for option in ("--no-assume-unchanged", "--no-skip-worktree"):
                await update_paths(git, hidden, option)
            status = await read_whole_status(git)
        submodules = await part.submodules(sorted(listing.gitlinks))
        await trio.to_thread.run_sync(self._sort, part, listing, status, set(submodules))
        for submodule in submodules.values():
            self.submodules.append(submodule)
            await self._add(submodule)

    def _sort(self, part: Part, listing: Listing, status: Status, submodules: set[str]) -> None:
        disk, ignored = Prober(part.path), {path.rstrip("/") for path in status.ignored}
        rebuildable = {path for path in ignored if is_rebuildable(part.path, path)}
        # Git says nothing of what is in an unused submodule's folder, or of a repository among tracked files.
        unseen = {
            path for path in listing.gitlinks - submodules if disk.is_folder(path) and not is_vacant(part.path / path)
        }
        unseen |= {path for path in status.unstaged - listing.gitlinks if disk.stat(f"{path}/.git")}
        repositories = {f"{path}/.git" for path in folders_of(listing.entries) if disk.stat(f"{path}/.git")}
        repositories |= {f"{path}/.git" for path in submodules if disk.is_folder(f"{path}/.git")}
        unsaved = status.unstaged | status.conflicted | set(listing.untracked)
        sizes = {path: found.st_size for path in unsaved if (found := disk.stat(path))}

        def from_top(paths: set[str]) -> set[str]:
            return {part.prefix + path for path in paths}

        self.dirty |= from_top(status.changed | unseen)
        self.to_trash |= from_top((ignored - rebuildable) | set(listing.nested) | unseen | repositories)
        self.rebuildable |= from_top(rebuildable)
        self.too_large |= from_top(retention.too_large(sizes))
        self.operation = self.operation or operation_under_way(part.folders.own)


async def read_facts(top: Part, contents: Contents) -> RemovalFacts:
    checkout, head = top.worktree.checkout, await read_head(top)
    tips = [*filter(None, [head.commit]), *head.tips.values()]
    repository = top.git.at(Path(checkout.repository))
    return RemovalFacts(
        dirty=named(contents.dirty),
        dirty_count=len(contents.dirty),
        operation=contents.operation,
        unmerged=len(await unmerged_commits(repository, top.folders.common, checkout.base, tips, checkout.branch)),
        submodule_commits=await _submodule_commits(top, contents.submodules),
        to_trash=named(contents.to_trash),
        rebuildable=named(contents.rebuildable),
        too_large=named(contents.too_large),
        holders=await trio.to_thread.run_sync(_holders, top.path),
        locked=await trio.Path(top.folders.own, "locked").exists(),
        worktrees=named(await trio.to_thread.run_sync(inner_worktrees, [top, *contents.submodules])),
    )


async def _submodule_commits(top: Part, submodules: list[Part]) -> dict[str, int]:
    """Also of submodules that were removed or deinitialised, whose repositories git keeps."""
    modules = top.folders.own / "modules"
    names = {
        folder: folder.relative_to(modules).as_posix()
        for folder in await trio.to_thread.run_sync(repositories_in, modules)
    }
    names |= {submodule.folders.own: submodule.prefix.rstrip("/") for submodule in submodules}
    # What the start commit pins came from elsewhere, even if it is on no remote's branch.
    pinned = {top.worktree.checkout.base.start_commit}
    counts = {}
    if names:
        pinned |= await _gitlinks(top.git, pinned)
    for folder, name in sorted(names.items()):  # an outer one before those in it
        git = top.git.in_git_folder(folder)
        own = "--ignore-missing", "HEAD", "refs/stash", "--branches", "--not", "--remotes", *pinned
        counts[name] = int(await git.line("rev-list", "--count", *own, "--"))
        if await trio.Path(folder, "modules").exists():
            pinned |= await _gitlinks(git, pinned)
    return {name: count for name, count in counts.items() if count}


async def _gitlinks(git: Git, commits: set[str]) -> set[str]:
    """The commits of submodules in those of `commits` that this repository has."""
    found: set[str] = set()
    for commit in (await git.line("rev-list", "--no-walk", "--ignore-missing", *commits, "--")).split():
        found |= {entry.split()[1] for entry in (await read_tree(git, commit)).values() if entry.startswith(GITLINK)}
    return found


def _holders(path: Path) -> list[Holder]:
    path, found = path.resolve(), []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if Path(process.cwd()).is_relative_to(path) and not _is_our_git(process):
                found.append(Holder(process.pid, process.name()))
    return found[:100]


def _is_our_git(process: psutil.Process) -> bool:
    """Or a filter that it runs. It only reads, for a list of changes that someone has open."""
    line = process, *process.parents()
    return any(each.ppid() == os.getpid() and each.name() in ("git", "git.exe") for each in line)


async def has_own_commits(top: Part) -> bool:
    """Whether work was done here. A checkout that only caught up with its base has none."""
    start = top.worktree.checkout.base.start_commit
    if not int(await top.git.line("rev-list", "--count", "--ignore-missing", "HEAD", f"^{start}", "--")):
        return False
    # Once merged, its commits look like any of the base's. Only the reflog knows where they were made.
    steps = await top.git.line("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "HEAD", "--")
    return not steps or any(step.startswith(_MAKES_COMMITS) for step in steps.split("\n"))
