"""All that a checkout has changed since its base, committed or not."""

import os
from itertools import accumulate, islice
from typing import Literal

import trio

from hostd.checkout.git import records
from hostd.checkout.limits import MAX_REPLY, whole_lines_that_fit, wire_size
from hostd.checkout.status import Status, read_status
from hostd.checkout.worktree import Worktree
from hostd.machine.commands import MAX_OUTPUT, Finished
from protocol.changes import MAX_FILES, ChangedFile, Changes, Patch

# Each of these overrides a setting of the user's. Git calls a file above the threshold binary without reading it.
DIFF_CONFIG = ("core.bigFileThreshold=16m", "diff.autoRefreshIndex=true", "diff.suppressBlankEmpty=false")
DIFF = (
    *("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "-O/dev/null", "--submodule=short"),
    *("--find-renames", "-l1000", "--diff-algorithm=myers", "--src-prefix=a/", "--dst-prefix=b/"),
)
STATUS_WORDS: dict[str, Literal["added", "deleted", "renamed"]] = {"A": "added", "D": "deleted", "R": "renamed"}

Counts = tuple[int | None, int | None]


async def list_changes(worktree: Worktree) -> Changes:
    status = await read_status(worktree.git)
    base = await worktree.base_commit()
    commits = int(await worktree.git.line("rev-list", "--count", f"{base}..{status.head or base}", "--"))
    diff = await _diff_from(base, worktree, status, "--raw", "--numstat", "-z")
    return await trio.to_thread.run_sync(_summarise, base, commits, status, diff.output)


async def read_patch(worktree: Worktree) -> Patch:
    status = await read_status(worktree.git)
    base = await worktree.base_commit()
    diff = await _diff_from(base, worktree, status, "--unified=3", "--inter-hunk-context=0", limit=MAX_REPLY)
    text = diff.output.decode(errors="replace")
    shown = await trio.to_thread.run_sync(whole_lines_that_fit, text)
    return Patch(shown, truncated=diff.truncated or shown != text or len(status.untracked) > MAX_FILES)


async def _diff_from(base: str, worktree: Worktree, status: Status, *form: str, limit: int = MAX_OUTPUT) -> Finished:
    """Untracked files take part through a scratch index, so they get git's line counts and rename detection."""
    async with worktree.scratch() as git:
        # Git reads an entry that has no stat data from the disk, so any id and mode will do.
        entries = [f"100644 {base}\t{path}\0" for path in status.untracked[:MAX_FILES] if not path.endswith("/")]
        if entries:
            await git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))
        return await git.with_config(*DIFF_CONFIG).run(*DIFF, *form, base, "--", limit=limit)


def _summarise(base: str, commits: int, status: Status, diff: bytes) -> Changes:
    changed = status.changed
    entries, counts = parse_diff(diff)
    files = {
        path: ChangedFile(
            path,
            "conflicted" if path in status.conflicted else STATUS_WORDS.get(letter, "modified"),
            *counts.get(path, (None, None)),
            uncommitted=path in changed,
            old_path=old_path,
        )
        for letter, path, old_path in entries
    }
    for path in status.conflicted:
        files.setdefault(path, ChangedFile(path, "conflicted", None, None, uncommitted=True))
    for nested in (path.rstrip("/") for path in status.untracked if path.endswith("/")):
        files.setdefault(nested, ChangedFile(nested, "added", None, None, uncommitted=True))

    # Where some must go, a flood of untracked files does not push out the edits.
    untracked = set(status.untracked)
    shown = files_that_fit(sorted(files.values(), key=lambda file: file.path in untracked))
    renames = sum(file.uncommitted and file.old_path in changed for file in files.values())
    return Changes(
        base_commit=base,
        branch=status.branch,
        commits=commits,
        uncommitted=len(changed) - renames,
        files=shown,
        truncated=len(shown) < len(files) or len(untracked) > MAX_FILES,
    )


def files_that_fit(files: list[ChangedFile]) -> list[ChangedFile]:
    """As many of the first ones as a reply can hold, sorted by path."""
    sizes = accumulate(wire_size(file.path, file.old_path) for file in files[:MAX_FILES])
    shown = (file for file, size in zip(files, sizes, strict=False) if size <= MAX_REPLY)
    return sorted(shown, key=lambda file: file.path)


def parse_diff(output: bytes) -> tuple[list[tuple[str, str, str | None]], dict[str, Counts]]:
    """Reads `--raw --numstat -z`: each file's status letter, path and former path, and the line counts by path."""
    entries: list[tuple[str, str, str | None]] = []
    counts: dict[str, Counts] = {}
    fields = iter(records(output))
    for field in fields:
        if field.startswith(":"):
            letter = field.split()[-1][0]
            if paths := list(islice(fields, 2 if letter == "R" else 1)):
                entries.append((letter, paths[-1], paths[0] if letter == "R" else None))
        else:
            added, removed, path = field.split("\t", 2)
            path = path or next(islice(fields, 1, 2), "")  # a rename's two paths follow as records
            counts[path] = (None, None) if added == "-" else (int(added), int(removed))
    return entries, counts
