"""One file's diff for a reader: its two texts, or why they are folded away."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from attrs import evolve

from hostd.checkout.content import LFS_POINTER, MAX_POINTER
from hostd.checkout.diffs.lines import shown
from hostd.checkout.diffs.raw import UNIFIED, as_patch, diff
from hostd.checkout.diffs.sides import ABSENT, Pair, content, open_pair
from hostd.checkout.diffs.versions import EXECUTABLE, FILE, LINK, SUBMODULE, is_binary
from hostd.checkout.git import Git
from hostd.checkout.limits import MAX_REPLY, wire_size
from hostd.checkout.worktree import Worktree
from protocol.changes import IMAGES, MAX_FILE_BYTES, MAX_READ_BYTES, FileDiff, ImagePart, Side, Subject
from protocol.errors import IcodeError
from protocol.server import Emit

_GENERATED = (
    *(".lock", ".lockb", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", "npm-shrinkwrap.json", "/go.sum"),
    *("Package.resolved", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py"),
)
_KINDS = {FILE: "a regular file", EXECUTABLE: "an executable file", LINK: "a symbolic link", SUBMODULE: "a submodule"}
_PART_BYTES = 2**20


async def read_diff(worktree: Worktree, subject: Subject, unfold: bool) -> FileDiff:
    path = subject.path
    async with open_pair(worktree, subject) as pair:
        before, after = pair.before, pair.after
        if before == after == ABSENT:
            raise IcodeError("FILE_NOT_FOUND", f"{path} is on neither side of this diff.", "List the changes again.")
        empty = FileDiff(path, version=pair.version, remarks=list(_remarks_on_kind(subject, pair)))
        folded = partial(evolve, empty)
        size = max(before.size, after.size)
        if SUBMODULE in (before.mode, after.mode):
            return folded(omitted=_of_submodule(pair))
        if size > MAX_READ_BYTES:
            return folded(omitted=f"This file is larger than {MAX_READ_BYTES // 2**20} MiB.")
        if PurePosixPath(path).suffix.lower() in IMAGES and LINK not in (before.mode, after.mode):
            sides: list[Side] = ["before", "after"]
            images = [side for side in sides if getattr(pair, side).size]
            return folded(omitted="This is an image." if images else "This file is empty.", images=images)
        if not unfold and await _is_generated(worktree.git, path):
            return folded(omitted="This file is generated.", unfolds=True)
        old, new = await content(pair.git, before), await content(pair.git, after)
        if why := why_no_lines(old, new):
            return folded(omitted=why)
        if size <= MAX_FILE_BYTES and wire_size(*(texts := (shown(old), shown(new)))) <= MAX_REPLY:
            by_line = subject.scope.kind in ("staged", "unstaged") and LINK not in (before.mode, after.mode)
            remarks = [*empty.remarks, *_remarks_on_text(old, new, both=bool(before.mode and after.mode))]
            return evolve(empty, before=texts[0], after=texts[1], by_line=by_line, remarks=remarks)
        if not unfold:
            return folded(omitted="This file is too large to show whole.", unfolds=True)
        nothing = await pair.git.line("hash-object", "-w", "--stdin") if ABSENT in (before, after) else ""
        parts = await diff(pair.git, *UNIFIED, before.id or nothing, after.id or nothing, limit=MAX_FILE_BYTES)
        patch = as_patch(parts.output[parts.output.find(b"\n@@") + 1 :] if parts.output else b"", parts.truncated)
        return folded(omitted="Only the changed parts of this large file are shown.", patch=patch)


async def read_image(worktree: Worktree, subject: Subject, side: Side, emit: Emit[ImagePart]) -> None:
    async with open_pair(worktree, subject) as pair:
        blob, media_type = getattr(pair, side), IMAGES.get(PurePosixPath(subject.path).suffix.lower())
        if not media_type or blob.mode not in (FILE, EXECUTABLE) or blob.size > MAX_READ_BYTES:
            raise IcodeError("NO_IMAGE", f"{subject.path} is no image that can be shown.", "Open it in an editor.")
        data = await content(pair.git, blob)
        if data.startswith(LFS_POINTER):  # the scratch index has cleaned it, or git holds it so
            smudge = "cat-file", "--filters", f"--path={subject.path}", blob.id
            data = (await pair.git.run(*smudge, limit=MAX_READ_BYTES)).output
    await send_image(media_type, data, emit)


async def send_image(media_type: str, data: bytes, emit: Emit[ImagePart]) -> None:
    for start in range(0, len(data), _PART_BYTES):
        await emit(ImagePart(media_type, data[start : start + _PART_BYTES]))


def why_no_lines(*contents: bytes) -> str | None:
    if any(map(is_binary, contents)):
        return "This is a binary file."
    if any(len(each) < MAX_POINTER and each.startswith(LFS_POINTER) for each in contents):
        return "This file is stored in Git LFS."
    return None


async def _is_generated(git: Git, path: str) -> bool:
    """By the attributes that GitHub and git go by, or else by its name."""
    generated, diffed = (await git.listing("check-attr", "-z", "linguist-generated", "diff", "--", path))[2::3]
    if generated != "unspecified":
        return generated in ("set", "true")
    return diffed == "unset" or f"/{path}".endswith(_GENERATED)


def _of_submodule(pair: Pair) -> str:
    old, new = (blob.id[:10] if blob.mode == SUBMODULE else "" for blob in (pair.before, pair.after))
    if old and new and old != new:
        return f"This submodule moved from {old} to {new}."
    if old and new:
        return "This submodule has changes of its own. Commit them inside it."
    return f"This submodule or nested repository was {'removed' if old else 'added'}."


def _remarks_on_kind(subject: Subject, pair: Pair) -> Iterator[str]:
    before, after = pair.before.mode, pair.after.mode
    if subject.old_path:
        yield f"Renamed from {subject.old_path}."
    if before and after and before != after:
        yield f"It changed from {_KINDS.get(before, _KINDS[FILE])} to {_KINDS.get(after, _KINDS[FILE])}."
    elif LINK in (before, after):
        yield "This is a symbolic link; the text is its target."


def _remarks_on_text(old: bytes, new: bytes, *, both: bool) -> Iterator[str]:
    if not (old or new):
        yield "This file is empty."
    if any(shown(each).encode() != each for each in (old, new)):
        yield "It is not UTF-8, so some bytes stand as escapes such as \\xe9. Staging keeps the bytes."
    if both and old and new:
        if (b"\r\n" in old) != (b"\r\n" in new) or (
            old != new and old.splitlines() == new.splitlines() and old[-1] == new[-1]
        ):
            yield "The line endings changed."
        if old.endswith(b"\n") != new.endswith(b"\n"):
            yield "The newline at the end was " + ("removed." if old.endswith(b"\n") else "added.")
        if old.startswith(BOM_UTF8) != new.startswith(BOM_UTF8):
            yield f"The byte-order mark was {'removed' if old.startswith(BOM_UTF8) else 'added'}."
