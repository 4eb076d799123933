"""Keeps pasted images in the profile, where no repository sees them, for a bounded time and space."""

import os
import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import trio

from protocol.errors import IcodeError
from protocol.images import MAX_IMAGE, StoreImage
from protocol.profile import Profile

KEPT_SECONDS = 7 * 24 * 3600
KEPT_BYTES = 200 * 1024 * 1024

# The formats that the agents take. They go by the suffix, so it comes from the content and not from the page.
_SIGNATURES = {
    ".png": rb"\x89PNG\r\n\x1a\n",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF....WEBP",
}


async def store_image(request: StoreImage) -> str:
    return str(await trio.to_thread.run_sync(store, Profile.current().home / "images", request))


def store(folder: Path, request: StoreImage) -> Path:
    try:
        path = _create(folder, _suffix(request.data)) if request.path is None else folder / Path(request.path).name
        if path.stat().st_size + len(request.data) > MAX_IMAGE:
            path.unlink()
            raise IcodeError("IMAGE_TOO_LARGE", f"An image can have at most {MAX_IMAGE // 2**20} MiB.")
        with path.open("ab") as file:
            file.write(request.data)
    except OSError as error:
        raise IcodeError("IMAGE_NOT_STORED", f"The image could not be stored in {folder}: {error.strerror}.") from None
    return path


def _suffix(start: bytes) -> str:
    for suffix, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return suffix
    raise IcodeError("NOT_AN_IMAGE", "A terminal takes only PNG, JPEG, GIF and WebP images.")


def _create(folder: Path, suffix: str) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # another paste is making room too
        _make_room(folder)
    descriptor, name = tempfile.mkstemp(suffix, "pasted-", folder)
    os.close(descriptor)
    return Path(name)


def _make_room(folder: Path) -> None:
    room, oldest = KEPT_BYTES - MAX_IMAGE, time.time() - KEPT_SECONDS
    files = {path: path.stat() for path in folder.glob("pasted-*")}
    for path, status in sorted(files.items(), key=lambda file: -file[1].st_mtime):
        room -= status.st_size
        if room < 0 or status.st_mtime < oldest:
            path.unlink()
