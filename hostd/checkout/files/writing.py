"""Saves a text: whole or not at all, and only over the version that it began from."""

import os
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.disk import delete
from hostd.checkout.files import texts
from hostd.checkout.files.places import place
from hostd.checkout.files.reading import read_file
from hostd.checkout.filesystem import any_length
from hostd.checkout.steps.choosing import find_hunks
from hostd.checkout.worktree import Worktree
from protocol.editor import MAX_TEXT, Origin, digest
from protocol.errors import IcodeError
from protocol.sharing import patiently


async def write_text(worktree: Worktree, path: str, origin: Origin, data: bytes) -> Origin:
    found = await trio.to_thread.run_sync(lambda: any_length(place(worktree.path, path)))
    old, facts = await trio.to_thread.run_sync(_read_if_there, found, path)
    try:
        # In the file's present form, which after "Keep" is not the one that it was read in.
        on_disk = await trio.to_thread.run_sync(texts.for_editor, path, old, origin.encoding) if old else None
    except IcodeError:
        on_disk = None
    if on_disk and on_disk.data == data:
        return on_disk.origin
    if (digest(old) if old is not None else "") != origin.version:
        raise _changed(path)

    form, text = on_disk.origin if on_disk else origin, data.decode()
    if old and on_disk and texts.has_mixed_ends(old_text := old.decode(origin.encoding)):
        hunks = await find_hunks(worktree.git, on_disk.data, data)
        text = await trio.to_thread.run_sync(texts.with_ends_of, old_text, text, hunks, form.newline)
    else:
        text = text.replace("\n", form.newline)
    if len(content := texts.encoded(path, text, form)) > MAX_TEXT:
        raise texts.too_large(path)
    await trio.to_thread.run_sync(_replace, found, path, content, facts, old)
    return evolve(form, version=digest(content), digest=digest(data))


def _read_if_there(found: Path, path: str) -> tuple[bytes | None, os.stat_result | None]:
    if not os.path.lexists(found):
        return None, None
    content, facts = read_file(found, path)
    if content is None:
        raise texts.too_large(path)
    return content, facts


def _replace(found: Path, path: str, content: bytes, facts: os.stat_result | None, old: bytes | None) -> None:
    found.parent.mkdir(parents=True, exist_ok=True)
    partial = found.with_name(f".icode-{secrets.token_hex(4)}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if facts else 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if facts:
            if sys.platform != "win32":
                with suppress(PermissionError):  # only root gives a file away
                    os.chown(partial, facts.st_uid, facts.st_gid)
            shutil.copystat(found, partial)  # the mode, flags and extended attributes
            os.utime(partial)
        # Last of all, since writing and syncing take long enough for an agent to get in between.
        if _read_if_there(found, path)[0] != old:
            raise _changed(path)
        patiently(partial.replace, found)
    except FileNotFoundError:
        raise _changed(path) from None
    finally:
        delete(partial)


def _changed(path: str) -> IcodeError:
    message = f"{path} has changed on disk since you began to edit it, so it was not saved."
    return IcodeError("CHANGED_ON_DISK", message, "Compare the two, then keep yours or reload it.")
