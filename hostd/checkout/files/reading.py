"""A file's bytes, on disk or at HEAD."""

import os
import stat
from pathlib import Path, PurePosixPath

import trio

from hostd.checkout.diffs.file_diff import send_image
from hostd.checkout.diffs.sides import in_tree
from hostd.checkout.diffs.versions import EXECUTABLE, FILE
from hostd.checkout.files import texts
from hostd.checkout.files.places import not_found, place, relative
from hostd.checkout.filesystem import READ_PLAINLY, any_length
from hostd.checkout.refs import resolve_commit
from hostd.checkout.worktree import Worktree
from protocol.changes import IMAGES, MAX_READ_BYTES, ImagePart
from protocol.editor import MAX_TEXT, Text, digest
from protocol.errors import IcodeError
from protocol.server import Emit

# In an `img` element, which is the only place that a picture gets to, an SVG runs no script and fetches nothing.
PICTURES = IMAGES | {".svg": "image/svg+xml"}


def read_file(found: Path, path: str, limit: int = MAX_TEXT) -> tuple[bytes | None, os.stat_result]:
    """Without the content, if there is more than `limit`. It blocks, but never on a pipe."""
    try:
        descriptor = os.open(any_length(found), READ_PLAINLY)
    except (FileNotFoundError, NotADirectoryError):
        raise not_found(path) from None
    except PermissionError:  # as Windows answers for any folder
        if found.is_dir():
            raise _not_a_file(path) from None
        raise
    try:
        facts = os.fstat(descriptor)
        if not stat.S_ISREG(facts.st_mode):
            raise _not_a_file(path)
        if facts.st_size > limit:
            return None, facts
        with open(descriptor, "rb", closefd=False) as file:
            content = file.read(limit + 1)
        return content if len(content) <= limit else None, facts
    finally:
        os.close(descriptor)


def _not_a_file(path: str) -> IcodeError:
    return IcodeError("NOT_A_FILE", f"{path} is a folder, a pipe or a device.", "Choose a file.")


def version_on_disk(top: Path, path: str) -> str:
    """It blocks."""
    try:
        content, facts = read_file(place(top, path), path)
    except (IcodeError, OSError):
        return ""
    return digest(content) if content is not None else f"{facts.st_size}-{facts.st_mtime_ns}"


async def read_text(worktree: Worktree, path: str, encoding: str, *, at_head: bool) -> Text:
    if at_head:
        content = await _committed(worktree, path)
    else:
        content, _ = await trio.to_thread.run_sync(lambda: read_file(place(worktree.path, path), path))
    if content is None:
        raise texts.too_large(path)
    return await trio.to_thread.run_sync(texts.for_editor, path, content, encoding)


async def read_picture(worktree: Worktree, path: str, emit: Emit[ImagePart]) -> None:
    if not (media_type := PICTURES.get(PurePosixPath(path).suffix.lower())):
        raise IcodeError("NO_IMAGE", f"{path} is no image that can be shown.", "Open it in another program.")
    content, _ = await trio.to_thread.run_sync(lambda: read_file(place(worktree.path, path), path, MAX_READ_BYTES))
    if content is None:
        message = f"{path} is larger than {MAX_READ_BYTES // 2**20} MiB, the most that an image may have."
        raise IcodeError("NO_IMAGE", message, "Open it in another program.")
    await send_image(media_type, content, emit)


async def known_to_git(worktree: Worktree, path: str) -> str:
    """The path of the file that this one leads to."""
    return await trio.to_thread.run_sync(lambda: relative(worktree.path, place(worktree.path, path)))


async def committed_blob(worktree: Worktree, path: str) -> tuple[str, str]:
    """Its path for git, and its id at HEAD."""
    name, head = await known_to_git(worktree, path), await resolve_commit(worktree.git, "HEAD")
    blob = await in_tree(worktree.git, head, name) if head else None
    if not blob or blob.mode not in (FILE, EXECUTABLE):
        raise IcodeError("NOT_COMMITTED", f"{path} is not in the last commit.", "Commit it first.")
    return name, blob.id


async def _committed(worktree: Worktree, path: str) -> bytes | None:
    """As a checkout would write it, so that filters cancel out."""
    name, blob = await committed_blob(worktree, path)
    git = worktree.git.without_dialogs()
    shown = await git.run("cat-file", "--filters", f"--path={name}", blob, limit=MAX_TEXT)
    return None if shown.truncated else shown.output
