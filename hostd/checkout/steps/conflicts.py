"""Reads a conflict for the merge editor, and resolves it."""

import re
from pathlib import Path

import trio
from attrs import evolve, frozen

from hostd.checkout.diffs.areas import disk_of
from hostd.checkout.diffs.file_diff import why_no_lines
from hostd.checkout.diffs.lines import newline_of, shown, split, unmarked
from hostd.checkout.diffs.sides import ABSENT, Blob, content, in_index, require_inside
from hostd.checkout.diffs.versions import EXECUTABLE, FILE, SUBMODULE, Seen, version_of
from hostd.checkout.limits import MAX_REPLY, wire_size
from hostd.checkout.steps.choosing import diff_changed, find_hunks
from hostd.checkout.steps.index import add_files, remove_entries, set_entries, write_index
from hostd.checkout.steps.saving import Saved, occasion_of, require_room, set_aside, write_file
from hostd.checkout.trash import Bin
from hostd.checkout.worktree import Worktree
from protocol.changes import MAX_FILE_BYTES
from protocol.errors import IcodeError
from protocol.source_control import Conflict
from protocol.steps import Hunk, Outcome, Resolve

BASE, OURS, THEIRS = 1, 2, 3
_CAUSES = {
    (BASE, OURS, THEIRS): "Both sides changed it.",
    (OURS, THEIRS): "Both sides added it.",
    (BASE, OURS): "Our side changed it, and theirs deleted it.",
    (BASE, THEIRS): "Our side deleted it, and theirs changed it.",
    (OURS,): "Only our side has it under this name.",
    (THEIRS,): "Only their side has it under this name.",
    (BASE,): "Both sides moved or deleted it.",
}
_MARKER = re.compile(rb"^(?:<{7,}|>{7,})(?: |\r?$)", re.MULTILINE)


@frozen
class _State:
    path: str
    stages: dict[int, Blob]
    seen: Seen

    @property
    def is_text(self) -> bool:
        return self.seen.lines is not None and self.seen.identity.mode in (FILE, EXECUTABLE)

    @property
    def version(self) -> str:
        return version_of(self.path, *(blob.identity for blob in self.stages.values()), self.seen.identity)


async def read_conflict(worktree: Worktree, path: str) -> Conflict:
    state = await _state(worktree, path)
    stages = state.stages
    plain = Conflict(path, state.version, _CAUSES[tuple(stages)], OURS in stages, THEIRS in stages, mergeable=False)
    blobs = [stages.get(stage, ABSENT) for stage in (BASE, OURS, THEIRS)]
    if not (plain.has_ours and plain.has_theirs):
        return plain
    if not state.is_text or {stages[OURS].mode, stages[THEIRS].mode} - {FILE, EXECUTABLE}:
        return evolve(plain, cause=f"{plain.cause} It is no text that can be merged line by line.")
    if max(blob.size for blob in blobs) <= MAX_FILE_BYTES:
        contents = [await content(worktree.git, blob) for blob in blobs]
        if why := why_no_lines(*contents):
            return evolve(plain, cause=f"{plain.cause} {why}")
        texts = [*map(shown, contents), shown(await trio.Path(worktree.path, path).read_bytes())]
        if wire_size(*texts) <= MAX_REPLY:
            return evolve(plain, mergeable=True, base=texts[0], ours=texts[1], theirs=texts[2], result=texts[3])
    return evolve(plain, cause=f"{plain.cause} It is too large for the merge editor.")


async def resolve(worktree: Worktree, step: Resolve, trash: Path) -> Outcome:
    git, path, state = worktree.git, step.path, await _state(worktree, step.path)
    if step.version not in (None, state.version):
        raise diff_changed([path])
    side = state.stages.get(OURS if step.take == "ours" else THEIRS, ABSENT)
    done = f"Resolved {path}" + (f" with {step.take}." if step.take in ("ours", "theirs") else ".")
    if state.seen.identity.mode == SUBMODULE or side.mode == SUBMODULE:
        await _resolve_submodule(worktree, step, side)
        return Outcome(f"{done} The submodule's own checkout is as it was.")

    result = None
    if step.take in ("disk", "text") and state.is_text:
        result = await trio.Path(worktree.path, path).read_bytes()
        result = await _edited(worktree, result, step.text) if step.take == "text" else result
        if _MARKER.search(result) and not step.with_markers:
            remedy = "Resolve the rest, or confirm that they belong there."
            raise IcodeError("CONFLICT_MARKERS", f"{path} still has conflict markers.", remedy)
    elif step.take == "text":
        raise IcodeError("NO_LINES", f"{path} is no text.", "Take one side.")
    elif step.take == "disk":
        await add_files(git, [path])
        return Outcome(done)

    entries = [f"{blob.mode:o} {blob.id} {stage}\t{path}" for stage, blob in state.stages.items()]
    saved = Saved("resolution", stages=entries, occasion=await occasion_of(worktree))
    async with set_aside(worktree, trash, {path: state.seen.identity}, saved) as name:
        if result is not None:
            await write_file(worktree.path, path, result, like=Bin(trash / name).files / path)
            await add_files(git, [path])
        elif side.mode:
            await trio.to_thread.run_sync(require_room, worktree.path, [path])
            stage = f"--stage={OURS if step.take == 'ours' else THEIRS}"
            await write_index(git, "checkout-index", stage, "-z", "--stdin", records=[path])
            await set_entries(git, [f"{side.mode:o} {side.id} 0\t{path}"])
        else:
            await remove_entries(git, [path])
    return Outcome(done, saved=name)


def with_edits(original: list[bytes], edited: list[str], hunks: list[Hunk]) -> bytes:
    """The editor's lines as bytes. Those that it has not changed, or only moved, are the file's own again."""
    own = {as_edited(line): line for line in original}
    newline, legacy = newline_of(original), any(shown(line).encode() != line for line in original)

    def encoded(line: str) -> bytes:
        if line not in own and legacy and (not line.isascii() or "\\x" in line):
            raise IcodeError(
                "NOT_UTF8",
                f"The file is not UTF-8, so this edited line cannot be saved: {line.strip()[:80]}",
                "Take whole sides of its conflicts, or edit it in an editor that knows its encoding.",
            )
        return own.get(line) or line.encode(errors="replace").replace(b"\n", newline)

    result, taken = [], 0
    for hunk in hunks:
        result += original[taken : hunk.before_start - 1]
        result += map(encoded, edited[hunk.after_start - 1 : hunk.after_end - 1])
        taken = hunk.before_end - 1
    return b"".join(result + original[taken:])


def as_edited(line: bytes) -> str:
    """As the editor holds it: ended by LF, and with a picture for a CR that ends no line."""
    return shown(line).replace("\r\n", "\n").replace("\r", "␍")


async def _edited(worktree: Worktree, on_disk: bytes, text: str) -> bytes:
    body = unmarked(on_disk)
    original, new = split(body), text.encode(errors="replace")
    hunks = await find_hunks(worktree.git, "".join(map(as_edited, original)).encode(), new)
    return on_disk.removesuffix(body) + with_edits(original, [line.decode() for line in split(new)], hunks)


async def _resolve_submodule(worktree: Worktree, step: Resolve, side: Blob) -> None:
    if step.take in ("disk", "text"):
        await add_files(worktree.git, [step.path])
    elif side.mode:
        await set_entries(worktree.git, [f"{side.mode:o} {side.id} 0\t{step.path}"])
    else:
        await remove_entries(worktree.git, [step.path])


async def _state(worktree: Worktree, path: str) -> _State:
    require_inside(path)
    stages = await in_index(worktree.git, path)
    if not stages or 0 in stages:
        raise IcodeError("NO_CONFLICT", f"{path} is not in conflict.", "See the list of changes.")
    return _State(path, stages, await trio.to_thread.run_sync(disk_of(worktree).look, path))
