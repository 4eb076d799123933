"""Names one state of a file, and one diff between two. A viewed mark and a selection each hold for one version."""

import hashlib
import os
import stat
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from hostd.checkout.disk import Prober
from hostd.checkout.filesystem import any_length, changed_at
from hostd.checkout.layout import repository_folders
from protocol.changes import MAX_FILES, MAX_READ_BYTES
from protocol.errors import IcodeError

FILE, EXECUTABLE, LINK, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000
_SNIFFED = 8000  # bytes in which git looks for a NUL
_SETTLED_NS = 2 * 10**9  # a newer file can change again without its times changing


class Identity(NamedTuple):
    mode: int = 0  # git's; 0 where there is no file
    id: str = ""

    @classmethod
    def of(cls, mode: str, blob: str) -> Self:
        """From git's output."""
        return cls(int(mode, 8), blob) if int(mode, 8) else cls()


class Seen(NamedTuple):
    identity: Identity = Identity()
    lines: int | None = None


def version_of(path: str, *sides: Identity) -> str:
    return hashlib.blake2b(ascii((path, *map(tuple, sides))).encode(), digest_size=8).hexdigest()


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:_SNIFFED]


class Disk:
    """A checkout's files. It blocks.

    A text has the id that git gives those bytes, so a diff keeps its version from unstaged to staged to committed.
    """

    def __init__(self, top: Path, any_id: str) -> None:
        self._top, self._long_top = top, any_length(top)
        self._prober = Prober(top)
        self._algorithm = "sha1" if len(any_id) == 40 else "sha256"

    def look(self, path: str) -> Seen:
        found, file = self._prober.stat(path), f"{self._long_top}/{path}".replace("/", os.sep)
        if found is None:
            return Seen()
        with suppress(FileNotFoundError, IcodeError):
            if stat.S_ISLNK(found.st_mode):
                return Seen(Identity(LINK, _blob_id(os.fsencode(os.readlink(file)), self._algorithm)), 1)
            if stat.S_ISREG(found.st_mode):
                stamp = _Stamp(found.st_mode, found.st_size, found.st_ino, found.st_mtime_ns, found.st_ctime_ns)
                read = _read if time.time_ns() - changed_at(found) > _SETTLED_NS else _read.__wrapped__
                return read(file, stamp, self._algorithm)
            if self._prober.stat(f"{path}/.git"):
                moved = repository_folders(f"{self._top}/{path}").own / "index"
                return Seen(Identity(SUBMODULE, str(moved.stat().st_mtime_ns if moved.exists() else 0)))
        return Seen()


class _Stamp(NamedTuple):
    mode: int
    size: int
    inode: int
    modified: int
    changed: int


@lru_cache(maxsize=MAX_FILES)
def _read(file: str, stamp: _Stamp, algorithm: str) -> Seen:
    mode = EXECUTABLE if stamp.mode & 0o100 else FILE
    with suppress(PermissionError), open(file, "rb") as opened:
        if stamp.size <= MAX_READ_BYTES and not is_binary(content := opened.read(_SNIFFED)):
            content += opened.read(MAX_READ_BYTES)
            lines = content.count(b"\n") + (content[-1:] not in (b"", b"\n"))
            return Seen(Identity(mode, _blob_id(content, algorithm)), lines)
    return Seen(Identity(mode, f"{stamp.size} {stamp.modified}"))


def _blob_id(content: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
