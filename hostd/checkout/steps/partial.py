"""Stages, unstages and discards single lines."""

from pathlib import Path

import trio

from hostd.checkout.diffs.areas import disk_of
from hostd.checkout.diffs.file_diff import why_no_lines
from hostd.checkout.diffs.lines import Selection, take, unmarked
from hostd.checkout.diffs.sides import Blob, Pair, content, in_index, open_pair, require_inside
from hostd.checkout.diffs.versions import EXECUTABLE, FILE, version_of
from hostd.checkout.git import MAX_LISTING, Git
from hostd.checkout.steps.choosing import diff_changed, find_hunks
from hostd.checkout.steps.files import on_files
from hostd.checkout.steps.index import remove_entries, set_entries
from hostd.checkout.steps.saving import Saved, set_aside, write_file
from hostd.checkout.trash import Bin
from hostd.checkout.worktree import Worktree
from protocol.changes import MAX_READ_BYTES
from protocol.errors import IcodeError
from protocol.steps import OnFiles, OnLines, Outcome


async def on_lines(worktree: Worktree, step: OnLines, trash: Path) -> Outcome:
    git, path = worktree.git, step.subject.path
    area = "staged" if step.verb == "unstage" else "unstaged"
    if step.subject.scope.kind != area:
        raise IcodeError(
            "BAD_VALUE", f"Only lines that are {area} can be {step.verb.removesuffix('e')}ed.", "Open that diff."
        )
    require_inside(path)
    if (await in_index(git, path)).keys() - {0}:
        raise IcodeError("NOTHING_TO_DO", f"{path} is in conflict.", "Resolve it first.")
    async with open_pair(worktree, step.subject) as pair:
        if step.version not in (None, pair.version):
            raise diff_changed([path])
        old, new = await _texts(pair, path)
    hunks = step.hunks if step.hunks is not None else await find_hunks(git, unmarked(old), unmarked(new))
    selection, forward = Selection(hunks, set(step.removed), set(step.added)), step.verb == "stage"
    result = take(old, new, selection) if forward else take(new, old, selection.inverted())
    if not (count := selection.count()):
        raise IcodeError("NOTHING_TO_DO", f"None of those lines of {path} has changed.", "Choose lines of its diff.")

    (source, target), saved = (pair.before, pair.after) if forward else (pair.after, pair.before), None
    if step.verb != "discard":
        await _stage(git, path, result, source, target)
    elif result == old and not (pair.before.mode and pair.after.mode):
        saved = (await on_files(worktree, OnFiles("discard", [path], [pair.version]), trash)).saved
    else:
        saved = await _discard(worktree, path, pair, (old, new, selection.inverted()), trash)
    done = {"stage": "Staged", "unstage": "Unstaged", "discard": "Discarded"}[step.verb]
    return Outcome(f"{done} {count:,} line{'s' * (count != 1)} of {path}.", saved=saved)


async def _texts(pair: Pair, path: str) -> tuple[bytes, bytes]:
    sides = pair.before, pair.after
    if all(side.mode in (0, FILE, EXECUTABLE) and side.size <= MAX_READ_BYTES for side in sides):
        texts = await content(pair.git, pair.before), await content(pair.git, pair.after)
        if not why_no_lines(*texts):
            return texts
    raise IcodeError("NO_LINES", f"{path} is no text whose lines can be taken one by one.", "Take the whole file.")


async def _stage(git: Git, path: str, result: bytes, source: Blob, target: Blob) -> None:
    """A change of mode is no line, and stays where it is."""
    if not (result or target.mode):
        await remove_entries(git, [path])
    else:
        blob = await git.line("hash-object", "-w", "--no-filters", "--stdin", stdin=result)
        await set_entries(git, [f"{source.mode or target.mode:o} {blob} 0\t{path}"])


async def _discard(
    worktree: Worktree, path: str, pair: Pair, change: tuple[bytes, bytes, Selection], trash: Path
) -> str:
    git, (old, new, back) = worktree.git, change
    seen = (await trio.to_thread.run_sync(disk_of(worktree).look, path)).identity
    if version_of(path, pair.before.identity, seen) != pair.version:
        raise diff_changed([path])
    async with set_aside(worktree, trash, {path: seen}, Saved("discard")) as name:
        moved = Bin(trash / name).files / path
        on_disk = await trio.Path(moved).read_bytes() if seen.mode else b""
        if b"\n" in on_disk and _with_lf(on_disk) == _with_lf(new):
            # Each line that stays keeps its own end. Those that return get CRLF, if git takes that off this file.
            result = take(on_disk, old if on_disk == new else _with_lf(old).replace(b"\n", b"\r\n"), back)
        elif seen.mode and await _as_checked_out(git, path, new) != on_disk:
            message = f"A filter hides parts of {path} from git, and they would be lost with those lines."
            raise IcodeError("NO_LINES", message, "Edit it, or discard the whole file.")
        else:
            result = await _as_checked_out(git, path, take(new, old, back))
        await write_file(worktree.path, path, result, like=moved)
        if not seen.mode and pair.before.mode == EXECUTABLE:
            file = trio.Path(worktree.path, path)
            await file.chmod((await file.stat()).st_mode | 0o100)
    return name


async def _as_checked_out(git: Git, path: str, stored: bytes) -> bytes:
    blob = await git.line("hash-object", "-w", "--no-filters", "--stdin", stdin=stored)
    return (await git.run("cat-file", "--filters", f"--path={path}", blob, limit=MAX_LISTING)).output


def _with_lf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
