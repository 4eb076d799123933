"""The status as the person sees it: conflicts, staged, unstaged, untracked, and the commits since the base."""

from functools import partial
from itertools import chain, islice

import trio
from attrs import frozen

from hostd.checkout.diffs.history import since_base
from hostd.checkout.diffs.raw import LIST, Entry, diff, files_that_fit, parse_list
from hostd.checkout.diffs.versions import Disk, Identity
from hostd.checkout.git import Git, both
from hostd.checkout.operations import read_operation
from hostd.checkout.status import Status, read_status
from hostd.checkout.upstreams import as_configured, compare_with, read_branch_config
from hostd.checkout.worktree import Worktree
from protocol import source_control
from protocol.changes import MAX_FILES, ChangedFile

_FEW = 200  # paths, up to which naming them is faster than having git look at every file again
_counted: dict[Entry, ChangedFile] = {}  # an entry names both contents, so it holds in every checkout


@frozen
class Areas:
    conflicts: list[ChangedFile]
    staged: list[ChangedFile]
    unstaged: list[ChangedFile]
    untracked: list[ChangedFile]
    unlisted: int


async def describe(worktree: Worktree) -> source_control.Status:
    git = worktree.git
    about_branch = partial(both, partial(since_base, worktree), partial(read_branch_config, git))
    status, answers = await both(partial(read_status, git), about_branch)
    own_commits, config = answers
    areas = await read_areas(worktree, status)
    return source_control.Status(
        status.branch,
        status.head,
        status.upstream if status.tracked else await compare_with(git, as_configured(config, status.branch)),
        await read_operation(worktree.git, worktree.folders.own),
        *(areas.conflicts, areas.staged, areas.unstaged, areas.untracked, areas.unlisted),
        *own_commits,
    )


async def read_areas(worktree: Worktree, status: Status) -> Areas:
    git, disk = worktree.git, disk_of(worktree)
    staged, unstaged = await both(partial(_staged, git, status), partial(_unstaged, git, status, disk))
    return await trio.to_thread.run_sync(_arrange, status, staged, unstaged, disk)


def disk_of(worktree: Worktree) -> Disk:
    return Disk(worktree.path, worktree.checkout.base.start_commit)


def unstaged_entry(status: Status, path: str, disk: Disk) -> Entry:
    """For an untracked path too."""
    before, seen = Identity.of(*status.indexed.get(path, ("0", ""))), disk.look(path)
    if not before.mode:
        return Entry(path, "A", before, seen.identity, counts=(seen.lines, None if seen.lines is None else 0))
    return Entry(path, "D" if path in status.deleted else "M", before, seen.identity)


async def staged_entries(git: Git) -> list[Entry]:
    listed = await diff(git, *LIST, "--cached", "--diff-filter=u", "--ignore-submodules=none")
    return await trio.to_thread.run_sync(parse_list, listed.output)


async def _staged(git: Git, status: Status) -> list[Entry]:
    return await staged_entries(git) if status.staged else []


async def _unstaged(git: Git, status: Status, disk: Disk) -> list[ChangedFile]:
    """Only diffs that are new are counted, so one edit among thousands of changed files costs one count."""
    paths = sorted(status.unstaged)[:MAX_FILES]
    entries = await trio.to_thread.run_sync(lambda: [unstaged_entry(status, path, disk) for path in paths])
    files = {entry: _counted.get(entry) for entry in entries}
    if new := [entry for entry, file in files.items() if file is None]:
        named = [entry.path for entry in new] if len(new) <= _FEW else []
        listed = await diff(git, *LIST, "--no-renames", "--", *named, command="diff-files")

        def count() -> dict[Entry, ChangedFile]:
            counts = {entry.path: entry.counts for entry in parse_list(listed.output)}
            return {it: it._replace(counts=counts.get(it.path, (None, None))).file(uncommitted=True) for it in new}

        files.update(counted := await trio.to_thread.run_sync(count))
        if len(_counted) > MAX_FILES:
            _counted.clear()
        _counted.update(counted)
    return list(filter(None, files.values()))


def _arrange(status: Status, staged: list[Entry], unstaged: list[ChangedFile], disk: Disk) -> Areas:
    conflicts = (Entry(path, "U", Identity(), disk.look(path).identity) for path in sorted(status.conflicted))
    untracked = (unstaged_entry(status, path.rstrip("/"), disk) for path in status.untracked)
    as_file = partial(Entry.file, uncommitted=True)
    shown = files_that_fit(chain(map(as_file, conflicts), map(as_file, staged), unstaged, map(as_file, untracked)))
    sizes = len(status.conflicted), len(staged), len(status.unstaged), len(status.untracked)
    rest = iter(shown)
    first, second, third, fourth = (list(islice(rest, size)) for size in sizes)
    return Areas(first, second, third, fourth, sum(sizes) - len(shown))
