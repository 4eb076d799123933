"""Stages, unstages and discards whole files."""

from pathlib import Path

import trio

from hostd.checkout.diffs.areas import disk_of, staged_entries, unstaged_entry
from hostd.checkout.diffs.raw import Entry
from hostd.checkout.diffs.versions import SUBMODULE
from hostd.checkout.disk import prune_folders
from hostd.checkout.status import Status, read_status
from hostd.checkout.steps.choosing import chosen, diff_changed, in_brief
from hostd.checkout.steps.index import FROM_STDIN, add_files, check_out, remove_entries, write_index
from hostd.checkout.steps.saving import Saved, require_room, set_aside
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.steps import OnFiles, Outcome


async def on_files(worktree: Worktree, step: OnFiles, trash: Path) -> Outcome:
    status = await read_status(worktree.git)
    entries = await (_staged(worktree, step) if step.verb == "unstage" else _unstaged(worktree, step, status))
    if step.seen is not None:
        seen = set(step.seen)
        if changed := [entry.path for entry in entries if entry.file(uncommitted=True).version not in seen]:
            raise diff_changed(changed)
    # A repository keeps its own changes. Staging a nested one would record a commit that no clone could get.
    apart = {
        entry.path
        for entry in entries
        if (step.verb == "discard" and SUBMODULE in (entry.before.mode, entry.after.mode))
        or (step.verb == "stage" and entry.after.mode == SUBMODULE != entry.before.mode)
        or (step.verb == "stage" and entry.path in status.changed_inside)
    }
    left = f"{first_few(sorted(apart))} is a repository of its own, and was left as it is." if apart else ""
    if not (entries := [entry for entry in entries if entry.path not in apart]):
        in_conflict = chosen(step.paths, status.conflicted)
        why = left or (
            f"{first_few(in_conflict)} is in conflict." if in_conflict else f"There is nothing to {step.verb} there."
        )
        remedy = "Use git inside it." if left else "Resolve it first." if in_conflict else "See the list of changes."
        raise IcodeError("NOTHING_TO_DO", why, remedy)

    git, paths, saved = worktree.git, [entry.path for entry in entries], None
    if step.verb == "stage":
        await remove_entries(git, [entry.path for entry in entries if entry.letter == "D"])
        await add_files(git, [entry.path for entry in entries if entry.letter != "D"])
    elif step.verb == "unstage":
        former = [entry.old_path for entry in entries if entry.old_path]
        await write_index(git, "reset", "--quiet", "--no-refresh", *FROM_STDIN, records=[*paths, *former])
    else:
        saved = await discard(worktree, entries, status, trash)
    done = {"stage": "Staged", "unstage": "Unstaged", "discard": "Discarded the changes in"}[step.verb]
    return Outcome(f"{done} {in_brief(paths)}. {left}".strip(), saved=saved)


async def discard(worktree: Worktree, entries: list[Entry], status: Status, trash: Path) -> str:
    """Back to the index, so what is staged stays."""
    tracked = [entry.path for entry in entries if entry.before.mode]
    intents = [entry.path for entry in entries if not entry.before.mode and entry.path in status.unstaged]
    seen = {entry.path: entry.after for entry in entries}
    async with set_aside(worktree, trash, seen, Saved("discard", intents=intents)) as name:
        await trio.to_thread.run_sync(prune_folders, worktree.path, seen.keys() - tracked)
        await trio.to_thread.run_sync(require_room, worktree.path, tracked)
        await check_out(worktree.git, tracked)
        await remove_entries(worktree.git, intents)
    return name


async def _unstaged(worktree: Worktree, step: OnFiles, status: Status) -> list[Entry]:
    paths, disk = (
        chosen(step.paths, [*status.unstaged, *(path.rstrip("/") for path in status.untracked)]),
        disk_of(worktree),
    )
    return await trio.to_thread.run_sync(lambda: [unstaged_entry(status, path, disk) for path in paths])


async def _staged(worktree: Worktree, step: OnFiles) -> list[Entry]:
    entries = await staged_entries(worktree.git)
    paths = set(chosen(step.paths, (path for entry in entries for path in (entry.path, entry.old_path) if path)))
    return [entry for entry in entries if paths & {entry.path, entry.old_path}]
