"""The changed files of a scope, and its patch."""

import os
from operator import attrgetter

import trio
from attrs import evolve

from hostd.checkout.diffs.areas import read_areas
from hostd.checkout.diffs.raw import LIST, UNIFIED, Entry, as_patch, diff, files_that_fit, parse_list
from hostd.checkout.diffs.reviewed import start_of
from hostd.checkout.diffs.trees import span_of
from hostd.checkout.diffs.versions import Disk, Identity
from hostd.checkout.git import as_records
from hostd.checkout.limits import MAX_REPLY
from hostd.checkout.status import Status, read_status
from hostd.checkout.worktree import Worktree
from hostd.machine.commands import MAX_OUTPUT, Finished
from protocol.changes import MAX_FILES, ChangedFile, Changes, Patch, Scope


async def list_changes(worktree: Worktree, scope: Scope) -> Changes:
    if scope.kind in ("turn", "commit"):
        return await _between_trees(worktree, scope)
    status = await read_status(worktree.git)
    if scope.kind in ("staged", "unstaged"):
        areas = await read_areas(worktree, status)
        files = areas.staged if scope.kind == "staged" else [*areas.unstaged, *areas.untracked]
        return Changes(status.head or "", status.branch, 0, len(status.changed), files, areas.unlisted > 0)
    start = await start_of(worktree, scope)
    base = start if scope.kind == "base" else await worktree.base_commit()
    commits = int(await worktree.git.line("rev-list", "--count", f"{base}..{status.head or base}", "--"))
    listed = await _diff_from(start, worktree, status, *LIST)
    return await trio.to_thread.run_sync(_summarise, start, commits, status, listed.output, Disk(worktree.path, start))


async def read_patch(worktree: Worktree, scope: Scope) -> Patch:
    output, truncated = b"", False
    for finished in await _patches(worktree, scope):
        output += finished.output
        truncated |= finished.truncated
    return await trio.to_thread.run_sync(as_patch, output, truncated)


async def _patches(worktree: Worktree, scope: Scope) -> list[Finished]:
    if scope.kind in ("turn", "commit"):
        return [
            await diff(
                part.git,
                *(*UNIFIED, f"--src-prefix=a/{part.prefix}", f"--dst-prefix=b/{part.prefix}"),
                *(part.before, part.after, "--"),
                limit=MAX_REPLY,
            )
            for part in (await span_of(worktree, scope)).parts
        ]
    if scope.kind == "staged":
        return [await diff(worktree.git, *UNIFIED, "--cached", limit=MAX_REPLY)]
    status = await read_status(worktree.git)
    if scope.kind == "unstaged":
        async with worktree.scratch() as git:
            if new := as_records(_new_files(status)):
                await git.run("add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=new)
            finished = await diff(git, *UNIFIED, limit=MAX_REPLY)
    else:
        finished = await _diff_from(await start_of(worktree, scope), worktree, status, *UNIFIED, limit=MAX_REPLY)
    return [evolve(finished, truncated=finished.truncated or len(status.untracked) > MAX_FILES)]


async def _between_trees(worktree: Worktree, scope: Scope) -> Changes:
    """Committed or not is all one here."""
    span = await span_of(worktree, scope)
    entries: list[Entry] = []
    for part in span.parts:
        listed = await diff(part.git, *LIST, part.before, part.after, "--")
        entries += map(part.placed, await trio.to_thread.run_sync(parse_list, listed.output))
    commits = 0
    if span.start and span.end:
        commits = int(await worktree.git.line("rev-list", "--count", f"{span.start}..{span.end}", "--"))
    shown = await trio.to_thread.run_sync(files_that_fit, (entry.file(uncommitted=False) for entry in entries))
    shown.sort(key=attrgetter("path"))
    return Changes(span.start or "", span.branch, commits, 0, shown, truncated=len(shown) < len(entries))


def _new_files(status: Status) -> list[str]:
    return [path for path in status.untracked[:MAX_FILES] if not path.endswith("/")]


async def _diff_from(start: str, worktree: Worktree, status: Status, *form: str, limit: int = MAX_OUTPUT) -> Finished:
    """Untracked files take part through a scratch index, so they get git's line counts and rename detection."""
    async with worktree.scratch() as git:
        # Git reads an entry that has no stat data from the disk, so any id and mode will do.
        if entries := "".join(f"100644 {start}\t{path}\0" for path in _new_files(status)):
            await git.run("update-index", "-z", "--index-info", stdin=os.fsencode(entries))
        return await diff(git, *form, start, "--", limit=limit)


def _summarise(start: str, commits: int, status: Status, listed: bytes, disk: Disk) -> Changes:
    changed, untracked = status.changed, {path.rstrip("/") for path in status.untracked}
    entries = {entry.path: entry for entry in parse_list(listed)}
    for path in status.conflicted:
        entries[path] = entries.get(path, Entry(path, "U", Identity(), Identity()))._replace(letter="U")
    for nested in (path.rstrip("/") for path in status.untracked if path.endswith("/")):
        entries.setdefault(nested, Entry(nested, "A", Identity(), Identity()))

    def on_disk(entry: Entry) -> ChangedFile:
        return entry._replace(after=disk.look(entry.path).identity).file(uncommitted=entry.path in changed)

    # Where some must go, a flood of untracked files does not push out the edits.
    shown = files_that_fit(map(on_disk, sorted(entries.values(), key=lambda entry: entry.path in untracked)))
    renames = sum(entry.path in changed and entry.old_path in changed for entry in entries.values())
    return Changes(
        base_commit=start,
        branch=status.branch,
        commits=commits,
        uncommitted=len(changed) - renames,
        files=sorted(shown, key=attrgetter("path")),
        truncated=len(shown) < len(entries) or len(untracked) > MAX_FILES,
    )
