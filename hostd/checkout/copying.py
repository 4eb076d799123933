"""Copies ignored files, such as .env, from the primary checkout into a new one."""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

import trio
from attrs import Factory, define

from hostd.checkout.git import records
from hostd.checkout.patterns import MAX_STARS, Patterns, is_too_starry
from hostd.checkout.primary import Primary
from hostd.checkout.status import read_status
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.phrases import first_few

INCLUDE_FILE = ".worktreeinclude"
MAX_FILES = 10_000
MAX_MIB = 1024


async def copy_ignored(primary: Primary, worktree: Worktree, wanted: list[str]) -> tuple[int, list[str]]:
    """How many files were copied, and notices of those that were not."""
    if primary.bare:
        return 0, ["Nothing was copied, since a bare repository has no checkout to copy from."] if wanted else []
    notices = []
    try:
        wanted = [await primary.config(INCLUDE_FILE), *wanted]
    except IcodeError as fault:
        notices.append(str(fault))
    if any(is_too_starry(line) for text in wanted for line in text.split("\n")):
        notices.append(f"A pattern in {INCLUDE_FILE} has over {MAX_STARS} stars, and was left out.")
    if not (patterns := await trio.to_thread.run_sync(Patterns.parse, wanted)).lines:
        return 0, notices
    copier = _Copier(primary.path, worktree.path, patterns)
    await trio.to_thread.run_sync(copier.copy, (await read_status(primary.git, ignored=True)).ignored)
    if copier.copied:
        exposed = await worktree.git.run("ls-files", "-z", "--others", "--exclude-standard")
        await trio.to_thread.run_sync(copier.take_back, records(exposed.output))
    notices += (f"Not copied ({why}): {first_few(paths)}." for why, paths in copier.left_out.items())
    return len(copier.copied), notices


@define
class _Copier:
    source: Path
    destination: Path
    patterns: Patterns
    size: int = 0
    copied: set[str] = Factory(set)
    left_out: dict[str, list[str]] = Factory(dict)  # by the reason

    def copy(self, ignored: list[str]) -> None:
        """Single files go first, so that a large folder cannot crowd out an .env."""
        for entry in sorted(ignored, key=lambda entry: entry.endswith("/")):
            try:
                for path in self._within_limits(entry):
                    self._copy_file(path)
            except OSError as error:
                self._leave_out(entry, error.strerror or str(error))

    def take_back(self, unignored: list[str]) -> None:
        """The base may have other ignore rules, and an agent would commit what they expose."""
        for path in sorted(self.copied.intersection(unignored)):
            (self.destination / path).unlink()
            self.copied.remove(path)
            self._leave_out(path, "not ignored on this base, so it could be committed")

    def _within_limits(self, entry: str) -> list[str]:
        """All that is wanted of an ignored folder or none of it, since half of node_modules is worse than none."""
        paths, size = [], self.size
        name = entry.removesuffix("/")
        for path, status in self._wanted(name, self.patterns if name == entry else self.patterns.within(name)):
            paths.append(path)
            size += status.st_size
            if len(self.copied) + len(paths) > MAX_FILES or size > MAX_MIB * 2**20:
                self._leave_out(entry, f"over the limit of {MAX_FILES:,} files and {MAX_MIB:,} MiB")
                return []
        self.size = size
        return paths

    def _wanted(self, path: str, patterns: Patterns) -> Iterator[tuple[str, os.stat_result]]:
        if not (patterns.want(path) or patterns.lead_into(path)):
            return
        status = (self.source / path).lstat()
        if stat.S_ISDIR(status.st_mode):
            if ".git" in (names := sorted(os.listdir(self.source / path))):
                self._leave_out(f"{path}/", "a repository of its own")
                return
            for name in names:
                yield from self._wanted(f"{path}/{name}", patterns)
        elif (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)) and patterns.want(path):
            yield path, status

    def _copy_file(self, path: str) -> None:
        source, destination = self.source / path, self.destination / path
        if os.path.lexists(destination):
            return
        for folder in reversed(Path(path).parents[:-1]):
            if (self.destination / folder).is_symlink():
                self._leave_out(path, "its folder is a link on this base")
                return
            (self.destination / folder).mkdir(
                stat.S_IMODE((self.source / folder).stat().st_mode) | 0o700, exist_ok=True
            )
        if source.is_symlink():
            destination.symlink_to(self._link_target(source))
        else:
            destination.touch(0o600, exist_ok=False)  # a secret is never readable on the way
            try:
                shutil.copy2(source, destination)
            except OSError:
                destination.unlink()
                raise
        self.copied.add(path)

    def _link_target(self, link: Path) -> str:
        """A relative link that leaves the repository would dangle, since the checkout is somewhere else."""
        reached = os.path.normpath(link.parent / (target := os.readlink(link)))
        return target if Path(reached).is_relative_to(self.source) else reached

    def _leave_out(self, path: str, why: str) -> None:
        self.left_out.setdefault(why, []).append(path)
