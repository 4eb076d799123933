"""Moving and deleting files without following a link or overwriting anything. All of it blocks."""

import errno
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hostd.checkout.filesystem import WINDOWS, any_length, is_link
from protocol.sharing import patiently

HALF_COPIED = ".icode-partial"  # the name of a copy until it is whole


def parents(path: str) -> Iterator[str]:
    """The folders above a repository path, the outermost first."""
    end = 0
    while (end := path.find("/", end + 1)) > 0:
        yield path[:end]


def folders_of(paths: Iterable[str]) -> set[str]:
    nearest = {path.rpartition("/")[0] for path in paths} - {""}
    return nearest.union(*map(parents, nearest))


def is_folder(path: Path) -> bool:
    return path.is_dir() and not is_link(path)


def is_vacant(path: Path) -> bool:
    return not os.path.lexists(path) or (is_folder(path) and not any(path.iterdir()))


class Prober:
    """Looks at paths below `top` as git does: whatever lies beyond a symbolic link is not there."""

    def __init__(self, top: Path) -> None:
        self._top = str(any_length(top))
        self._reachable = {"": True}

    def stat(self, path: str) -> os.stat_result | None:
        folder = path.rpartition("/")[0]
        if folder not in self._reachable:
            self._reachable[folder] = self.is_folder(folder)
        try:
            return os.lstat(f"{self._top}/{path}".replace("/", os.sep)) if self._reachable[folder] else None
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_folder(self, path: str) -> bool:
        found = self.stat(path)
        return found is not None and stat.S_ISDIR(found.st_mode)

    def no_folders_above(self, paths: Iterable[str]) -> set[str]:
        """The files and links that stand where these paths need a folder."""
        return {folder for folder in folders_of(paths) if self.stat(folder) and not self.is_folder(folder)}

    def in_the_way_of(self, paths: list[str]) -> set[str]:
        return set(filter(self.stat, paths)) | self.no_folders_above(paths)


def write_whole(path: Path, content: bytes) -> None:
    """After a crash the file is the old one or the new one."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    patiently(partial.replace, path)


def move(source: Path, destination: Path) -> None:
    """Across disks too, the destination appears whole or not at all, and only then does the source go."""
    source, destination = any_length(source), any_length(destination)
    _prepare(destination)
    try:
        patiently(source.rename, destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy(source, destination)
        delete(source)


def copy(source: Path, destination: Path) -> None:
    """It appears whole or not at all."""
    source, destination = any_length(source), any_length(destination)
    _prepare(destination)
    partial = destination.with_name(HALF_COPIED)
    delete(partial)
    try:
        if is_folder(source):
            shutil.copytree(source, partial, symlinks=True, copy_function=_copy_unless_special)
        else:
            shutil.copy2(source, partial, follow_symlinks=False)
        _prepare(destination)  # again, since copying may take long
        patiently(partial.rename, destination)
    except OSError:
        delete(partial)
        raise


def _prepare(destination: Path) -> None:
    if os.path.lexists(destination):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(destination))
    destination.parent.mkdir(parents=True, exist_ok=True)


def _copy_unless_special(source: str, destination: str) -> None:
    if os.path.isfile(source):  # a socket or a pipe has no content
        shutil.copy2(source, destination)


def delete(path: Path) -> None:
    """A file, or a folder with all that is in it."""
    path = any_length(path)
    remove = shutil.rmtree if is_folder(path) else lambda file: file.unlink(missing_ok=True)
    try:
        remove(path)
    except PermissionError:
        _make_deletable(path)
        patiently(remove, path)


def _make_deletable(path: Path) -> None:
    """Some package managers make their folders read-only. Windows keeps a read-only file too, such as git's objects."""
    if is_folder(path):
        path.chmod(0o700)
        for inner in path.iterdir():
            _make_deletable(inner)
    elif WINDOWS and not is_link(path):
        path.chmod(0o600)


def prune_folders(top: Path, paths: Iterable[str]) -> None:
    """Removes the folders that are empty now that these paths have gone."""
    for folder in sorted(folders_of(paths), reverse=True):
        with suppress(OSError):
            (top / folder).rmdir()
