"""Where the file systems of Windows and macOS differ from Linux's."""

import ntpath
import os
import re
import stat
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"

# Windows reads \ and : as parts of a path, drops a final dot or space, and knows devices and .git by further names.
_NO_WINDOWS_NAME = re.compile(
    r'.*[\\:*?"<>|\x00-\x1f].*|.*[. ]|git~\d+|(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?',
    re.IGNORECASE | re.DOTALL,
)


def windows_can_name(path: str) -> bool:
    """Whether a repository path names there the file that it seems to."""
    return not any(map(_NO_WINDOWS_NAME.fullmatch, path.split("/")))


def extended(path: str) -> str:
    """The form of an absolute Windows path that may be longer than 260 characters, whatever the system's settings."""
    if path.startswith("\\\\?\\"):
        return path
    plain = ntpath.normpath(path)
    return "\\\\?\\UNC" + plain[1:] if plain.startswith("\\\\") else "\\\\?\\" + plain


def any_length(path: Path) -> Path:
    """For work on whole trees, which may hold a node_modules."""
    return Path(extended(os.path.abspath(path))) if WINDOWS else path


def changed_at(found: os.stat_result) -> int:
    """In nanoseconds. On Windows ctime is when the file was made."""
    return max(found.st_ctime_ns, found.st_mtime_ns) if WINDOWS else found.st_ctime_ns


def is_link(path: Path) -> bool:
    """A junction too, such as npm and pnpm make on Windows."""
    if sys.platform == "win32":
        return os.path.lexists(path) and path.lstat().st_reparse_tag in _LINK_TAGS
    return path.is_symlink()


def space_taken(found: os.stat_result) -> int:
    if sys.platform == "win32":
        return found.st_size
    return found.st_blocks * 512


def real_path(path: str) -> Path:
    """Without links, and spelt as on disk where case does not count, so that one folder has one path."""
    real = os.path.realpath(path)
    if sys.platform == "darwin" and os.access(real, os.R_OK) and os.path.isdir(real):
        import fcntl

        folder = os.open(real, os.O_RDONLY)
        try:
            real = os.fsdecode(fcntl.fcntl(folder, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0])
        finally:
            os.close(folder)
    return Path(real)


def differs_in_case_only(existing: Path, wanted: Path) -> bool:
    """Whether `wanted` seems to be taken only because this file system ignores case."""
    alike = existing.parent == wanted.parent and existing.name.casefold() == wanted.name.casefold()
    return alike and os.path.lexists(wanted) and wanted.name not in os.listdir(wanted.parent)


if sys.platform == "win32":
    _LINK_TAGS = stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT
    READ_PLAINLY = os.O_RDONLY | os.O_BINARY
else:
    READ_PLAINLY = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # never through a link, and never waiting on a pipe
